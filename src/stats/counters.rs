//! Where a game counts during one block.

use super::{Cells, Tally};
use crate::Table;
use std::collections::BTreeMap;

/// Cells of an open table beyond this are kept in a map, so that one endless game costs one entry.
const DENSE_CELLS: u64 = 1 << 16;

/// The counters of one block. A table is known by its place in [`Game::tables`](crate::Game::tables),
/// and a cell by its number (see [`Table::cell`]).
#[derive(Clone, Debug)]
pub struct Counters(Vec<Counter>);

#[derive(Clone, Debug)]
struct Counter {
    table: Table,
    counts: Vec<u64>,
    weights: Vec<u128>,
    far: BTreeMap<u64, u128>,
}

impl Counters {
    pub(crate) fn new(tables: &[Table]) -> Self {
        let counter = |table: &Table| {
            let len = table.len().unwrap_or(0);
            let (counts, weights) = if table.fraction_bits.is_some() { (0, len) } else { (len, 0) };
            Counter {
                table: table.clone(),
                counts: vec![0; counts],
                weights: vec![0; weights],
                far: BTreeMap::new(),
            }
        };
        Self(tables.iter().map(counter).collect())
    }

    /// Counts one at these places, one on each axis of the table.
    pub fn count(&mut self, table: usize, places: &[usize]) {
        self.add(table, self.0[table].table.cell(places), 1);
    }

    /// Adds `count` to a cell of a table of counts.
    #[inline]
    pub fn add(&mut self, table: usize, cell: u64, count: u64) {
        let counter = &mut self.0[table];
        match counter.counts.get_mut(cell as usize) {
            Some(sum) => *sum = sum.checked_add(count).expect("a block overflowed a counter"),
            None => counter.add_beyond(cell, count.into()),
        }
    }

    /// Adds `weight`, in the table's fixed point, to a cell of a table of weights.
    #[inline]
    pub fn add_weight(&mut self, table: usize, cell: u64, weight: u128) {
        let counter = &mut self.0[table];
        match counter.weights.get_mut(cell as usize) {
            Some(sum) => *sum = sum.checked_add(weight).expect("a block overflowed a weight"),
            None => counter.add_beyond(cell, weight),
        }
    }

    /// All the cells of a table of counts that has no open axis, for a kernel to index.
    #[inline]
    pub(crate) fn cells(&mut self, table: usize) -> &mut [u64] {
        &mut self.0[table].counts
    }

    /// Takes the counts of `games` games, and leaves zeros.
    pub(crate) fn drain(&mut self, games: u64) -> Tally {
        fn take<T: Default + PartialEq + Into<u128>>(dense: &mut [T], cells: &mut Cells) {
            let seen = (0..).zip(dense).filter(|(_, sum)| **sum != T::default());
            cells.extend(seen.map(|(cell, sum)| (cell, std::mem::take(sum).into())));
        }
        let tables = self.0.iter_mut().map(|counter| {
            let mut cells = Cells::new();
            take(&mut counter.counts, &mut cells);
            take(&mut counter.weights, &mut cells);
            cells.extend(std::mem::take(&mut counter.far));
            cells
        });
        Tally { games, tables: tables.collect() }
    }
}

impl Counter {
    #[cold]
    fn add_beyond(&mut self, cell: u64, amount: u128) {
        assert!(self.table.len().is_none(), "`{}` has no such cell as {cell}", self.table.name);
        if cell < DENSE_CELLS && self.table.fraction_bits.is_none() {
            self.counts.resize((cell as usize + 1).next_power_of_two(), 0);
            self.counts[cell as usize] = amount.try_into().expect("a count fits 64 bits");
        } else if amount > 0 {
            let sum = self.far.entry(cell).or_default();
            *sum = sum.checked_add(amount).expect("a block overflowed a counter");
        }
    }
}
