//! What the bundled scenarios come to with the bundled players, so that a change to rules or players shows what it did.
//! A scenario that is added without its golden fails.
//!
//! Accept a change with `INSTA_UPDATE=always cargo test`, and read `git diff` before committing it.

use super::*;

const REVISION_FILE: &str = "tests/engine-revision.txt";
const RECORD: &str = "WATCHSIM_RECORD_REVISION";

/// Only counts, so that a change to the statistics moves no golden.
#[test]
fn tallies() {
    let folder = Folder::empty();
    for scenario in folder.names_of("scenarios") {
        let few = if scenario.starts_with("old-world") { "" } else { " --set terrain.layouts=16" };
        let (_, notes) = folder.expect(0, &format!("run {scenario} --games 150{few} --per-game --out out"));
        assert!(!notes.contains("illegal"), "{notes}");
        let ending = |row: &Row| format!("{} wins by {}: {}\n", row["winner"], row["ending"], row["games"]);
        let endings: String = folder.rows("out/endings.csv").iter().map(ending).collect();
        let (games, checksum) =
            (folder.rows("out/games.csv"), crc32fast::hash(folder.read("out/games.csv").as_bytes()));
        let mut sums: BTreeMap<&str, i64> = BTreeMap::new();
        for (column, value) in games.iter().flatten().filter(|(column, _)| *column != "game") {
            value.parse::<i64>().into_iter().for_each(|value| *sums.entry(column).or_default() += value);
        }
        let sums: String = sums.iter().map(|(column, sum)| format!("{column}: {sum}\n")).collect();
        insta::assert_snapshot!(format!("{scenario}-tallies"), format!("{endings}\n{sums}\ngames.csv: {checksum:08x}"));
    }
}

/// A line for each golden tally, the rules' and the players': its name and a checksum of its counts.
fn golden_checksums() -> Vec<String> {
    let folders = [("rules", "../mordheim/tests/rules/snapshots"), ("players", "tests/binary/snapshots")];
    let mut lines = Vec::new();
    for (kind, folder) in folders {
        for path in
            fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join(folder)).unwrap().map(|it| it.unwrap().path())
        {
            let file = path.file_name().unwrap().to_str().unwrap();
            let Some(name) = file.rsplit("__").next().unwrap().strip_suffix("-tallies.snap") else { continue };
            let text = fs::read_to_string(&path).unwrap().replace('\r', "");
            let (_, counts) = text.split_once("\n---\n").expect("a snapshot has a heading");
            lines.push(format!("{kind} {name} {:08x}", crc32fast::hash(counts.as_bytes())));
        }
    }
    lines.sort();
    lines
}

#[test]
fn the_engine_revision_goes_up_whenever_a_golden_tally_changes() {
    let result: Value = Folder::empty().run("run skirmish --set terrain.layouts=1 --games 1 --json").parse().unwrap();
    let revision = result["engine_revision"].as_u64().unwrap();
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(REVISION_FILE);
    let recorded = fs::read_to_string(&path).unwrap();
    let mut recorded = recorded.lines();
    let recorded_revision: u64 = recorded.next().unwrap().trim_start_matches("revision ").parse().unwrap();
    let (recorded, now): (Vec<&str>, _) = (recorded.collect(), golden_checksums());

    let changed: Vec<_> = recorded.iter().filter(|line| !now.iter().any(|now| now == *line)).collect();
    assert!(
        revision > recorded_revision || changed.is_empty(),
        "raise ENGINE_REVISION, as these changed: {changed:#?}"
    );
    if std::env::var_os(RECORD).is_some() {
        return fs::write(path, format!("revision {revision}\n{}\n", now.join("\n"))).unwrap();
    }
    assert!(revision == recorded_revision && now == recorded, "run `{RECORD}=1 cargo test engine_revision`");
}
