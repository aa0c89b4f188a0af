//! What differs between two solved jobs, for `solve --against`.

use super::{Analysis, CaseAnalysis};
use crate::job::plain;
use crate::{Datum, Error, Figure, Result, Sheet};
use std::collections::BTreeMap;

/// `ours`, with its tables and figures replaced by how each case differs from `theirs`.
pub(crate) fn compare(mut ours: Analysis, theirs: &Analysis) -> Result<Analysis> {
    let games = [&ours, theirs].map(|analysis| analysis.entry.about.name);
    if games[0] != games[1] {
        return Err(Error::input(format!("cannot compare {} against {}", games[0], games[1]))
            .hint("--against takes a job of the same game"));
    }
    if theirs.cases.len() != 1 && theirs.cases.len() != ours.cases.len() {
        return Err(Error::input(format!(
            "cannot compare {} cases against {}",
            ours.cases.len(),
            theirs.cases.len()
        ))
        .hint("--against takes a job with one case, or with as many as this one"));
    }
    ours.figures.clear();
    for (case, other) in ours.cases.iter_mut().zip(theirs.cases.iter().cycle()) {
        let label = case.case.label();
        let suffix = if label.is_empty() { String::new() } else { format!(", {label}") };
        let mut all = Sheet::new(
            "differences",
            "what differs from the other job",
            &["table", "row"],
            &["this", "other", "change"],
        );
        let plays = case.sheets.iter().filter_map(|sheet| {
            Some(changed_plays(sheet, other.sheets.iter().find(|theirs| theirs.name == sheet.name)?))
        });
        for sheet in [changed_rules(case, other), changed_values(case, other)]
            .into_iter()
            .chain(plays)
            .filter(|sheet| !sheet.rows.is_empty())
        {
            for row in &sheet.rows {
                let (axes, values) = row.split_at(sheet.axes);
                let place = axes.iter().map(Datum::to_string).collect::<Vec<_>>().join(" ");
                let values = values.iter().cloned().chain([Datum::Missing]).take(3);
                all.push([sheet.name.as_str().into(), place.into()].into_iter().chain(values));
            }
            ours.figures.push(
                Figure::table(format!("Against {}{suffix}: {}", theirs.name, sheet.name), sheet).headline(),
            );
        }
        if all.rows.is_empty() {
            ours.figures.push(
                Figure::text(format!("Against {}{suffix}", theirs.name), vec!["Nothing differs.".to_owned()])
                    .headline(),
            );
        }
        case.sheets = vec![all];
    }
    ours.is_comparison = true;
    ours.facts.push(("against", theirs.name.clone()));
    Ok(ours)
}

fn changed_rules(ours: &CaseAnalysis, theirs: &CaseAnalysis) -> Sheet {
    let mut sheet = Sheet::new("rules", "", &["rule"], &["this", "other"]);
    for (key, value) in &ours.case.rules {
        if let Some(other) = theirs.case.rules.get(key).filter(|other| *other != value) {
            sheet.push([key.as_str().into(), plain(value).into(), plain(other).into()]);
        }
    }
    sheet
}

fn changed_values(ours: &CaseAnalysis, theirs: &CaseAnalysis) -> Sheet {
    let mut sheet = Sheet::new("estimates", "", &["estimate"], &["this", "other", "change"]);
    for estimate in ours.estimates.iter() {
        let other = theirs.estimates.get(&estimate.name).and_then(|other| other.value);
        if estimate.value != other {
            let change = estimate.value.zip(other).map(|(this, other)| this - other);
            sheet.push([estimate.name.as_str().into(), estimate.value.into(), other.into(), change.into()]);
        }
    }
    sheet
}

/// The rows of two like tables whose text differs. Nearly every number does, so those are left out.
fn changed_plays(ours: &Sheet, theirs: &Sheet) -> Sheet {
    let split = |row: &[Datum]| {
        let plays = row[ours.axes..].iter().filter(|datum| matches!(datum, Datum::Text(_)));
        (
            row[..ours.axes].iter().map(Datum::to_string).collect::<Vec<_>>(),
            plays.map(Datum::to_string).collect::<Vec<_>>().join(", "),
        )
    };
    let axes: Vec<&str> = ours.columns[..ours.axes].iter().map(String::as_str).collect();
    let mut sheet = Sheet::new(&ours.name, &ours.about, &axes, &["this", "other"]);
    if ours.columns != theirs.columns || ours.axes == 0 || ours.name == "rules" {
        return sheet;
    }
    let others: BTreeMap<_, _> = theirs.rows.iter().map(|row| split(row)).collect();
    for row in &ours.rows {
        let (place, this) = split(row);
        if let Some(other) = others.get(&place).filter(|other| **other != this) {
            sheet.push(row[..ours.axes].iter().cloned().chain([this.into(), other.as_str().into()]));
        }
    }
    sheet
}
