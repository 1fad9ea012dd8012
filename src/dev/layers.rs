//! Holds the engine to what `engine/mod.rs` says of it: it is pure, and each module uses only those above it.

use std::{collections::BTreeSet, fs};

use ignore::Walk;

const ENGINE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/src/engine");

/// Words that bring in I/O, a clock, async, the command line, or the rest of this crate.
const IMPURE: [&str; 26] = [
    "async",
    "await",
    "tokio",
    "kube",
    "axum",
    "hyper",
    "clap",
    "tracing",
    "fs",
    "stdin",
    "stdout",
    "stderr",
    "TcpStream",
    "process",
    "thread",
    "Instant",
    "SystemTime",
    "Timestamp::now",
    "println",
    "eprintln",
    "env::var",
    "cli",
    "cluster",
    "commands",
    "webhook",
    "dev",
];

/// The words and two-part paths of a file's code, up to its tests.
fn code_words(source: &str) -> BTreeSet<String> {
    let code = source.split("#[cfg(test)]\nmod tests {").next().unwrap();
    let mut words = BTreeSet::new();
    for statement in code
        .lines()
        .filter(|line| !line.trim_start().starts_with("//"))
        .collect::<Vec<_>>()
        .join("\n")
        .split(';')
    {
        // Every other piece is a string.
        let unquoted: String = statement.split('"').step_by(2).collect();
        let is_import = unquoted.trim_start().starts_with("use ");
        let paths = unquoted.split(|c: char| !c.is_alphanumeric() && !"_:".contains(c));
        for path in paths.filter(|path| {
            is_import || path.contains("::") || ["async", "await", "println", "eprintln"].contains(path)
        }) {
            let parts: Vec<_> = path.split("::").collect();
            words.extend(
                parts.iter().map(|part| part.to_string()).chain(parts.windows(2).map(|pair| pair.join("::"))),
            );
        }
    }
    words
}

#[test]
fn the_engine_is_pure_and_layered() {
    let index = fs::read_to_string(format!("{ENGINE}/mod.rs")).unwrap();
    let layers: Vec<_> =
        index.lines().filter_map(|line| line.strip_prefix("pub mod ")?.strip_suffix(';')).collect();
    let mut checked = 0;
    for file in Walk::new(ENGINE).map(|entry| entry.unwrap().into_path()) {
        let name = file.strip_prefix(ENGINE).unwrap().to_str().unwrap();
        if !name.ends_with(".rs") || name.contains("tests") || name == "mod.rs" {
            continue;
        }
        let own = layers.iter().position(|layer| name.split(['/', '.']).next() == Some(layer)).unwrap();
        let words = code_words(&fs::read_to_string(&file).unwrap());
        for forbidden in IMPURE.iter().chain(&layers[own + 1..]) {
            assert!(!words.contains(*forbidden), "engine/{name} uses {forbidden}");
        }
        checked += 1;
    }
    assert!(checked > layers.len());
}

#[test]
fn the_check_sees_an_import_and_a_call_but_no_comment() {
    let words = code_words("// uses tokio\nuse std::{fs, fmt};\nfn a() { let net = Timestamp::now(); }");
    let found: Vec<_> = IMPURE.into_iter().filter(|word| words.contains(*word)).collect();
    assert_eq!(found, ["fs", "Timestamp::now"]);
}
