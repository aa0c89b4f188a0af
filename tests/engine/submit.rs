//! `submit` and its script, against stand-ins for Slurm's commands. `make test-slurm` uses the real ones.

use crate::common::{Outcome, Sandbox, assert_has, finish};
use std::os::unix::fs::PermissionsExt;
use std::process::Command;

const PROFILE: &str = "account = 'abc'\npartition = 'long'\nnodes = 4\ntime = '2d12h'\nmodules = ['openmpi/4.1']\nmpi = 'pmix'\nmail = 'me@example.org'";

/// A cluster whose commands write what they are asked into `calls`. `scontrol` shows the file `job`.
fn cluster() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("job", "JobId=42 JobState=RUNNING Reason=None Restarts=0 PreemptTime=None");
    sandbox.write("calls", "");
    let commands = [
        ("sbatch", "echo 42"),
        ("scontrol", "cat job"),
        ("scancel", ""),
        ("squeue", "echo 42 UNLIMITED"),
        ("srun", "shift; $BEFORE \"$@\"; exit 137"),
    ];
    for (name, body) in commands {
        sandbox.write(&format!("bin/{name}"), format!("#!/bin/sh\necho {name} \"$@\" >> calls\n{body}\n"));
        std::fs::set_permissions(
            sandbox.path(&format!("bin/{name}")),
            std::fs::Permissions::from_mode(0o755),
        )
        .unwrap();
    }
    sandbox
}

fn on(sandbox: &Sandbox, command: &mut Command) -> Outcome {
    finish(
        command.env("PATH", format!("{}:{}", sandbox.path("bin").display(), std::env::var("PATH").unwrap())),
    )
}

/// Runs the submitted script once. The stand-in for `srun` always claims that the ranks were killed.
fn allocation(sandbox: &Sandbox, settings: &[(&str, &str)]) -> (i32, String) {
    sandbox.write("calls", "");
    let mut script = sandbox.program("bash coin.h5.slurm/1/job.sbatch");
    let status = on(sandbox, script.env("SLURM_JOB_ID", "42").envs(settings.iter().copied())).status;
    let calls = sandbox.read("calls");
    let acts = calls.lines().filter(|call| !call.starts_with("scontrol show") && !call.starts_with("squeue"));
    (status, acts.map(|call| call.split(' ').next().unwrap()).collect::<Vec<_>>().join(" "))
}

fn submitted(profile: &str) -> Sandbox {
    let sandbox = cluster();
    sandbox.write("cluster.toml", profile);
    on(&sandbox, &mut sandbox.rig("submit coin --games 5000 --cluster cluster.toml")).expect(0);
    sandbox
}

/// A launch that finds its allocation over.
const NO_TIME: [(&str, &str); 2] = [("SLURM_JOB_END_TIME", "1"), ("RIG_NAP", "60000000")];
/// The same after some games, of which it first plays a block again.
const NO_MORE_TIME: [(&str, &str); 2] = [NO_TIME[0], ("RIG_NAP", "20000")];

#[test]
fn the_script_holds_the_profile_and_users_text_stays_text() {
    let sandbox = cluster();
    sandbox.write("cluster.toml", PROFILE);
    let script =
        sandbox.ok("submit set --cluster cluster.toml --dry-run --threads 8 --out '50% $(touch x).h5'");
    let directives = [
        "--account=abc",
        "--partition=long",
        "--nodes=4",
        "--time=2-12:00:00",
        "--mail-user=me@example.org",
        "--open-mode=append",
        "--requeue",
    ];
    assert_has(&script, &directives);
    assert_has(
        &script,
        &[
            "module load openmpi/4.1",
            "--mpi=pmix",
            "--threads 8",
            "50%% $(touch x).h5.log\"",
            "50% $(touch x).h5'",
        ],
    );
    assert_eq!(sandbox.read("calls"), "");

    for profile in ["generic", "mpich", "no-requeue"] {
        assert_has(&sandbox.ok(&format!("submit set --cluster {profile} --dry-run")), &["run_until_done"]);
    }
    for (profile, cause) in [
        ("acount = 'a'", "did you mean `account`"),
        ("account = \"a\\nreboot\"", "line of text"),
        ("nodes = 0", "cluster.toml:1"),
    ] {
        sandbox.write("cluster.toml", profile);
        assert_has(&sandbox.refused("submit set --cluster cluster.toml"), &[cause]);
    }
}

#[test]
fn the_pinned_job_needs_none_of_the_user_s_files() {
    let sandbox = cluster();
    sandbox.write("plain.toml", "");
    sandbox.write("mine/board.csv", "from,to\n3,50\n");
    sandbox.write("mine/job.toml", "game = 'snakes'\n[rules]\nboard = 'board.csv'");
    let options = "mine/job.toml --games 1000 --seed 18446744073709551615 --set rules.players=2";
    sandbox.ok(&format!("run {options} --out direct.h5"));
    assert_eq!(
        on(&sandbox, &mut sandbox.command(&format!("submit {options} --cluster plain.toml")))
            .expect(0)
            .stdout,
        "Submitted batch job 42\n"
    );
    std::fs::remove_dir_all(sandbox.path("mine")).unwrap();
    on(&sandbox, sandbox.program("bash job.h5.slurm/1/job.sbatch").env("SLURM_JOB_ID", "42")).expect(0);
    assert_eq!(sandbox.digest("job.h5"), sandbox.digest("direct.h5"));
}

#[test]
fn it_requeues_until_done_and_gives_up_without_progress() {
    let sandbox = submitted("");
    for _ in 0..2 {
        assert_eq!(allocation(&sandbox, &NO_TIME), (0, "srun scontrol".into()));
    }
    assert_eq!(allocation(&sandbox, &NO_TIME), (1, "srun".into()));
    assert_eq!(allocation(&sandbox, &[("BEFORE", "false")]), (0, "srun scontrol".into()));
    assert_eq!(allocation(&sandbox, &[]), (0, "srun".into()));
    assert_eq!(allocation(&sandbox, &[]), (0, String::new()));
    assert_eq!(sandbox.games("coin.h5"), 5000);
}

#[test]
fn without_requeue_a_successor_stands_by_until_it_is_not_needed() {
    let sandbox = submitted("requeue = false");
    assert_eq!(allocation(&sandbox, &NO_TIME), (0, "sbatch srun".into()));
    assert_eq!(allocation(&sandbox, &[]), (0, "sbatch srun scancel".into()));
}

#[test]
fn a_panic_bad_input_and_scancel_are_final_and_preemption_is_not() {
    let sandbox = submitted("");
    assert_eq!(allocation(&sandbox, &[("RIG_PANIC_RANK", "0")]), (1, "srun".into()));
    sandbox.write("job", "JobState=COMPLETING Reason=None Restarts=0 PreemptTime=None");
    assert_eq!(allocation(&sandbox, &NO_MORE_TIME), (75, "srun".into()));
    sandbox.write("job", "JobState=COMPLETING Reason=None Restarts=0 PreemptTime=2026-01-01T00:00:00");
    assert_eq!(allocation(&sandbox, &NO_MORE_TIME), (0, "srun sbatch".into()));
    sandbox.write("coin.h5", "something else");
    assert_eq!(allocation(&sandbox, &[]), (2, String::new()));
}

#[cfg(target_os = "linux")]
#[test]
fn a_failed_write_leads_to_another_launch() {
    let sandbox = submitted("");
    let full = format!("env LD_PRELOAD={} FAULT_FULL=/", *crate::rig::FAULTS);
    assert_eq!(allocation(&sandbox, &[("BEFORE", &full)]), (0, "srun scontrol".into()));
    assert_eq!(sandbox.status("coin.h5", "ended"), "write-failed");
}
