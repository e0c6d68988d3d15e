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
#[test]
fn ctrl_c_writes_partial_reports_and_exits_with_130() {
    let folder = Folder::empty();
    let mut run = folder.start(&format!("{BATCH} --games 1000000000 --checkpoint-every 0 --out cut"));
    folder.await_checkpoint(&mut run, &None);
    Command::new("sh").args(["-c", &format!("kill -INT {}", run.id())]).status().unwrap();
    assert_eq!(run.wait().unwrap().code(), Some(130));
    assert_eq!(folder.rows("cut/summary.csv")[0]["games"], folder.rows("cut/games.csv").len().to_string());
    assert!(folder.read("cut/PARTIAL.txt").contains("--resume"));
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
