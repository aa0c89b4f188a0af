//! A game written against the first release, with every public item. It must build and pass in
//! every later one: add to it, and change nothing.

use playout::{
    About, Axis, Block, BlockSize, Context, Counters, Datum, Entry, Error, Estimate, Estimates,
    Estimator, Figure, Files, Findings, Game, Mark, Plot, Point, Result, Series, Solution, Stream,
    Table, Totals,
};
use serde::{Deserialize, Serialize};

#[derive(Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Rules {
    loaded: bool,
    faces: Option<String>,
}

struct Die {
    sides: u32,
}

const FACES: usize = 0;
const PARITY: usize = 1;
const WEIGHTS: usize = 2;

impl Game for Die {
    const ABOUT: About = About::new("die", "What does a die show?")
        .rules(&[
            ("loaded", "whether it lacks its six"),
            ("faces", "a file with a line for each face"),
        ])
        .estimates(&[("mean", "the mean face")]);
    const SAMPLER: u32 = 2;
    type Rules = Rules;

    fn cases(rules: Rules) -> Result<Vec<Rules>> {
        Ok(vec![rules])
    }

    fn new(rules: Rules, files: &Files) -> Result<Self> {
        let sides = match &rules.faces {
            Some(name) if files.bytes(name)?.is_empty() => {
                return Err(Error::rule("faces", "it is empty")
                    .at(name)
                    .hint("list the faces"));
            }
            Some(name) => files.text(name)?.lines().count() as u32,
            None => 6,
        };
        Ok(Self {
            sides: sides - u32::from(rules.loaded),
        })
    }

    fn identity(&self) -> impl Serialize {
        self.sides
    }

    fn tables(&self) -> Vec<Table> {
        let parity = || Axis::new("parity", [Datum::from("even"), Datum::Text("odd".into())]);
        vec![
            Table::counts("faces", "rolls by face", [Axis::open("face", 1)]),
            Table::counts("parities", "rolls by parity", [parity()]),
            Table::weights("weights", "the same, at half weight", [parity()], 1),
        ]
    }

    fn block_size(&self) -> BlockSize {
        BlockSize::new(1, 64)
    }

    fn prepare(&self, _: &Context) -> Result<Vec<u8>> {
        Ok(self.sides.to_le_bytes().into())
    }

    fn load(&mut self, prepared: &[u8]) -> Result<()> {
        self.sides = u32::from_le_bytes(prepared.try_into().map_err(Error::failure)?);
        Ok(())
    }

    fn play(&self, block: &mut Block) {
        let (stream, counters): (&mut Stream, &mut Counters) =
            (&mut block.stream, &mut block.counters);
        let (mut bytes, weights) = (stream.next_u64().to_le_bytes(), &self.tables()[WEIGHTS]);
        stream.fill(&mut bytes);
        stream.shuffle(&mut bytes);
        for _ in block.first_game..block.first_game + block.games {
            let face = stream.below(self.sides) as usize + 1;
            counters.add(FACES, face as u64, 1);
            counters.count(PARITY, &[face % 2]);
            counters.add_weight(WEIGHTS, weights.cell(&[face % 2]), 1);
        }
    }

    fn estimate(&self, totals: &Totals, estimator: &mut Estimator) {
        let (faces, odd, games) = (
            totals.histogram(FACES),
            totals.get(PARITY, &[1]),
            totals.games(),
        );
        estimator.mean("mean", &faces).headline("the mean face");
        estimator
            .deviation("sd", &faces)
            .quantile("p90", &faces, 0.9);
        estimator
            .chance("odd.chance", odd, games)
            .share("odd.share", odd, games);
        estimator.weighted_share("odd.weighted", totals.get(WEIGHTS, &[1]), games / 2.0);
        estimator.smooth("odd.smooth", odd / games);
    }

    fn solve(&self, context: &Context) -> Result<Solution> {
        context.progress("solving", 0, 1);
        let mut solution = Solution::default();
        solution.value("mean", f64::from(self.sides + 1) / 2.0);
        for method in ["chance", "share", "weighted", "smooth"] {
            solution.value(
                format!("odd.{method}"),
                f64::from(self.sides.div_ceil(2)) / f64::from(self.sides),
            );
        }
        Ok(solution)
    }

    fn exact(&self, context: &Context) -> Result<Solution> {
        if context.is_hurried() {
            Err(Error::input("too slow"))
        } else {
            self.solve(context)
        }
    }

    fn figures(cases: &[Findings<'_, Self>]) -> Vec<Figure> {
        let Findings {
            game,
            label,
            estimates,
            totals,
            solution,
            ..
        } = cases[0];
        let estimates: &Estimates = estimates;
        let mean = estimates.get("mean").unwrap();
        let Estimate {
            name,
            value,
            se,
            ci95,
            exact,
            ..
        } = mean;
        assert!(
            value.is_some() && se.is_some() && totals.is_some() && estimates.iter().count() == 7
        );
        assert_eq!(*exact, solution.and_then(|solution| solution.get(name)));
        let [low, high] = ci95.unwrap();
        let points = [
            Point::of(game.sides, mean),
            Point::new(0.5, low).within(low, high),
        ];
        let marks = [
            Mark::Line,
            Mark::Dots,
            Mark::Bars,
            Mark::Histogram,
            Mark::Exact,
        ];
        let series = marks.map(|mark| Series::new(label, mark, points.clone()));
        vec![
            Figure::plot("Mean", Plot::new("sides", "face", series).log_x().log_y())
                .caption("Of one die."),
        ]
    }
}

#[test]
fn a_game_of_the_first_release_builds_and_conforms() {
    let _ = || -> std::process::ExitCode { playout::main(playout::GAMES) };
    let _: Entry = const { Entry::of::<Die>() };
    playout::conformance::check::<Die>(20_000, &["loaded = true", "faces = 'LICENSE'"]);

    let die = Die::new(Rules::default(), &Files::default()).unwrap();
    assert_eq!(
        die.solve(&Context::default()).unwrap().get("mean"),
        Some(3.5)
    );
}

/// The items that the second release added, which need only build here. `library.rs` and
/// `own_game.rs` use them.
#[test]
fn the_items_of_the_second_release_keep_their_names() {
    use playout::library::*;
    use playout::{Cpu, Declaration, RuntimeGame, Sheet};
    use std::path::PathBuf;
    use std::time::Duration;

    struct Empty;
    impl RuntimeGame for Empty {
        fn tables(&self) -> Vec<Table> {
            Vec::new()
        }
        fn play(&self, _: &mut Block) {}
        fn estimate(&self, _: &Totals, _: &mut Estimator) {}
    }
    let _ = |cancel: &Cancel, world: &mut World, question: &Question| -> Result<()> {
        let mut library = Library::new(playout::GAMES).cache(None::<PathBuf>);
        library.register(Entry::of::<Die>());
        let job = Job::from_toml("", "")
            .set("", 1)
            .seed(0)
            .games(1)
            .time(Duration::ZERO);
        let options = Options::default()
            .out("")
            .part(0, 1)
            .threads(1)
            .cancel(cancel);
        let options = options
            .world(world)
            .results_on_every_rank()
            .progress(|_: &Progress| ());
        let outcome: Outcome = library.run(&job, options)?;
        let _: (bool, String, String) = (outcome.is_done(), outcome.ended(), outcome.explain());
        library.solve(&Job::named(""), Options::default())?;
        library.replay(&job, 0)?;
        let plan = PlanOptions::default()
            .cluster("")
            .pilot(Duration::ZERO)
            .pilot_games(1);
        let _: Needs = library.plan(&job, &plan.core_hours(1.0).cancel(cancel))?;

        let results: Results = library.open("")?;
        let _: Comparison = library.compare(&[&results, &library.merge(&[], "")?], question)?;
        let _: [Vec<Case>; 2] = [results.cases()?, results.cases_without_rows()?];
        let _: (Option<String>, Vec<Option<Sheet>>) = (results.digest()?, results.table("")?);
        let _: (&str, Option<u64>, usize) =
            (results.game(), results.games(), results.labels().count());
        let _: (Option<usize>, Vec<Sheet>) = (results.winner(), results.convergence()?);
        write_output("", (results.methods()? + &results.report()?).as_bytes())?;
        results.save("").and(results.save_solved(""))?;
        let arrays: &Arrays = &results.arrays()?[0];
        let _: (f64, Option<&str>, Option<Array>) =
            (arrays.games(), arrays.names().next(), arrays.get(""));
        let chosen = FigureOptions::default()
            .estimate("")
            .baseline("")
            .only("")
            .quick();
        let figures: Figures = results.figures(&chosen)?;
        let _: [String; 2] = [figures.svg(figures.names()[0])?, figures.bare_svg("")?];
        let _ = (
            World::join,
            World::rank,
            World::ranks,
            Submission::script,
            Submission::submit,
        );
        let _ = (Library::serve_as_child, parse_count, parse_duration, plain);
        let _: Option<(ComparedCase, Difference, Dimension, Values)> = None;

        let declared = Declaration::new("", "", "")
            .rule("", 1, "")
            .estimate("", "");
        let _: Declaration = declared.preset("", "").job("", "");
        let _ = (
            Empty::play_paired,
            Empty::block_size,
            Empty::prepare,
            Empty::solve,
        );
        let _: Option<(
            &dyn playout::Function,
            &dyn playout::BoundFunction,
            playout::Number,
        )> = None;
        let _: Option<(&dyn playout::Dialogue, playout::Training, playout::Grid)> = None;
        let _: Option<(playout::HeatMap, playout::Tile, playout::Tone)> = None;
        let _ = (
            Die::use_sampler,
            Die::heeds_sampler,
            Die::play_paired,
            Die::derived_tables,
        );
        let _ = (
            Die::rule_in_words,
            Die::OLDEST_SAMPLER,
            Stream::of_game,
            Block::totals,
            Block::fail,
        );
        let _ = [
            Cpu::Portable,
            Cpu::Avx2,
            Cpu::Avx512,
            Cpu::Avx512Bw,
            Cpu::Neon,
        ];
        Ok(())
    };
    let block = Block::new(&Empty.tables(), Stream::seeded(0), 0, Cpu::Scalar);
    assert_eq!(block.totals().games(), 0.0);
}
