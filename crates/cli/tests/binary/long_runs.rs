//! Real kills, signals and refused writes.

use std::process::{Child, Stdio};
use std::thread::sleep;
use std::time::Duration;

use watchsim_tabletop::{Dice, Roll, StreamId};

use super::*;

const STATE: &str = "cut/watchsim-checkpoint/checkpoint.json";
/// Short games on one layout, so that there are many checkpoints to a second.
const BATCH: &str = "run skirmish --set terrain.layouts=1 --set turn_limit=2 --per-game --quiet";

impl Folder {
    fn start(&self, line: &str) -> Child {
        let mut command = Command::new(env!("CARGO_BIN_EXE_watchsim"));
        command.args(line.split(' ')).current_dir(&self.0).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap()
    }

    fn checkpoint(&self) -> Option<Vec<u8>> {
        fs::read(self.0.path().join(STATE)).ok()
    }

    /// Returns once the run has written a checkpoint other than `old`, or has ended.
    fn await_checkpoint(&self, run: &mut Child, old: &Option<Vec<u8>>) {
        while self.checkpoint() == *old && run.try_wait().unwrap().is_none() {
            sleep(Duration::from_millis(1));
        }
    }

    #[track_caller]
    fn assert_resumes(&self, line: &str) {
        self.run(&format!("{line} --resume --out cut"));
        self.run(&format!("{line} --out whole"));
        assert_eq!(self.names_in("cut"), self.names_in("whole"));
        for name in self.names_in("whole").iter().filter(|&name| name != "manifest.json") {
            assert!(self.read(&format!("cut/{name}")) == self.read(&format!("whole/{name}")), "{name}");
        }
    }
}

#[test]
fn a_run_killed_at_twenty_random_moments_ends_with_the_bytes_of_an_unbroken_one() {
    let (folder, line) = (Folder::empty(), format!("{BATCH} --games 20000"));
    let mut dice = Dice::for_game(1, 1).stream(StreamId::default());
    for kill in 0..20 {
        let old = folder.checkpoint();
        let mut run = folder.start(&format!("{line} --resume --checkpoint-every 0 --threads 2 --out cut"));
        // One kill in four comes as the run starts up, and the rest in the thick of play.
        if kill % 4 > 0 {
            folder.await_checkpoint(&mut run, &old);
        }
        sleep(Duration::from_micros(dice.below(10_000).into()));
        run.kill().unwrap();
        assert!(!run.wait().unwrap().success(), "the run ended before kill {kill}");
    }
    assert!(folder.checkpoint().is_some());
    folder.assert_resumes(&line);
}

#[cfg(unix)]
const ENDLESS: &str = "--games 1000000000 --checkpoint-every 0 --out cut";

#[cfg(unix)]
fn send(signal: &str, run: &Child) {
    Command::new("sh").args(["-c", &format!("kill -{signal} {}", run.id())]).status().unwrap();
}

#[cfg(unix)]
#[test]
fn a_signal_to_stop_writes_partial_reports_and_exits_with_130() {
    // SIGHUP is left to the next test, as whatever runs the tests may be ignoring it.
    for signal in ["INT", "TERM"] {
        let folder = Folder::empty();
        let mut run = folder.start(&format!("{BATCH} {ENDLESS}"));
        folder.await_checkpoint(&mut run, &None);
        send(signal, &run);
        assert_eq!(run.wait().unwrap().code(), Some(130), "{signal}");
        assert_eq!(folder.rows("cut/summary.csv")[0]["games"], folder.rows("cut/games.csv").len().to_string());
        assert!(folder.read("cut/PARTIAL.txt").contains("--resume") && folder.checkpoint().is_some());
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_hang_up_stops_a_run_in_the_same_way_unless_it_was_started_to_ignore_them() {
    for (disposition, stops) in [("--default-signal=HUP", true), ("--ignore-signal=HUP", false)] {
        let (folder, line) = (Folder::empty(), format!("{BATCH} {ENDLESS}"));
        let mut command = Command::new("env");
        command.args([disposition, env!("CARGO_BIN_EXE_watchsim")]).args(line.split(' ')).current_dir(&folder.0);
        let mut run = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        folder.await_checkpoint(&mut run, &None);
        send("HUP", &run);
        (0..20).for_each(|_| folder.await_checkpoint(&mut run, &folder.checkpoint()));
        let code = run.try_wait().unwrap().and_then(|status| status.code());
        run.kill().unwrap();
        run.wait().unwrap();
        assert_eq!((code, folder.0.path().join("cut/PARTIAL.txt").exists()), (stops.then_some(130), stops));
    }
}

#[test]
fn a_pattern_that_the_shell_has_passed_on_is_expanded() {
    let folder = Folder::empty();
    (1..=2).for_each(|shard| _ = folder.run(&format!("{BATCH} --games 20 --shard {shard}/2 --out shards/{shard}")));
    folder.run("merge shards/* --threads 1 --out whole");
    assert_eq!(folder.rows("whole/games.csv").len(), 20);
    assert!(folder.expect(2, "merge parts/*").1.contains("parts/*: there is no such folder"));
}

/// The recipe is taken from the manual, and run on the local host alone.
#[cfg(unix)]
#[test]
fn the_recipe_for_gnu_parallel_works() {
    use std::io::Write;

    if !Command::new("parallel").arg("--version").output().is_ok_and(|it| it.stdout.starts_with(b"GNU parallel")) {
        assert!(std::env::var_os("WATCHSIM_REQUIRE_PARALLEL").is_none(), "there is no GNU parallel on PATH");
        // The test harness would swallow `eprintln!`.
        return writeln!(std::io::stderr(), "\nSKIPPED the recipe's test: there is no GNU parallel on PATH.").unwrap();
    }
    let manual =
        fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("../../docs/reference/long-runs.md")).unwrap();
    let recipe = manual.split("\n\n").find(|block| block.starts_with("    parallel ")).unwrap();
    let recipe = recipe.replace("alpha,beta,:", ":").replace("1000000", "32");
    assert!(recipe.contains("--sshlogin : "));
    let folder = Folder::empty();
    folder.write("mine.toml", "extends = \"skirmish\"\nterrain.layouts = 1\n");
    let program = Path::new(env!("CARGO_BIN_EXE_watchsim")).parent().unwrap().display();
    let mut shell = Command::new("sh");
    shell.args(["-ec", &recipe]).current_dir(&folder.0).env("HOME", folder.0.path()).env("SHELL", "/bin/sh");
    let output = shell.env("PATH", format!("{program}:{}", std::env::var("PATH").unwrap())).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    folder.run("run mine.toml --games 32 --out unbroken");
    assert_eq!(folder.read("whole/summary.csv"), folder.read("unbroken/summary.csv"));
}

/// A limit on the size of files refuses a write part of the way through, as a full disk does.
#[cfg(unix)]
#[test]
fn a_run_that_runs_out_of_room_resumes() {
    let (folder, line) = (Folder::empty(), format!("{BATCH} --games 3000"));
    let script = format!("trap '' XFSZ; ulimit -f 100; exec \"$0\" {line} --checkpoint-every 0 --out cut");
    let mut shell = Command::new("sh");
    let full = shell.args(["-c", &script, env!("CARGO_BIN_EXE_watchsim")]).current_dir(&folder.0).output().unwrap();
    let errors = String::from_utf8(full.stderr).unwrap();
    assert!(full.status.code() == Some(1) && errors.contains("games.csv") && errors.contains("--resume"), "{errors}");
    folder.assert_resumes(&line);
}
