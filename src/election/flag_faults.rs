//! What is wrong with a container's flags themselves, whatever their values.

use super::{
    argv::{Flag, Form, Parser},
    catalogue::Catalogue,
    reader::Reader,
    setting::{Fault, FaultKind, Origin},
    version::Certainty,
};
use crate::workload::Entry;

pub fn flag_faults(reader: &Reader<'_>, catalogue: &Catalogue) -> Vec<Fault> {
    let read = reader.argv.flags.iter().filter_map(|flag| {
        let (kind, certain) = diagnose(reader, catalogue, flag)?;
        Some(fault(reader, flag, kind, certain))
    });
    let unread = reader.argv.unread.iter().filter(|flag| reader.profile.arity(flag.name).is_some());
    read.chain(unread.map(|flag| fault(reader, flag, FaultKind::Unread, false))).collect()
}

/// The fault, and whether it is certain.
fn diagnose(reader: &Reader<'_>, catalogue: &Catalogue, flag: &Flag<'_>) -> Option<(FaultKind, bool)> {
    let (profile, version) = (reader.profile, reader.version);
    let is_it = |spelt: &str| profile.same_flag(flag.name, spelt);
    let own = profile.spellings().filter(|spelling| spelling.source.flag().is_some_and(is_it));
    let is_fatal = profile.parser != Parser::Ignored && !profile.is_fallback();
    match own.map(|spelling| profile.has(spelling, version)).max() {
        _ if profile.other_flags.iter().any(|other| is_it(other)) && flag.stray.is_none() => None,
        Some(Certainty::No) => {
            Some((FaultKind::Foreign(catalogue.election_flag(flag.name).flatten()), is_fatal))
        }
        Some(_) => flag
            .stray
            .map(|stray| (FaultKind::StrayBoolean(stray.to_ascii_lowercase()), !profile.is_fallback())),
        None if first_word(flag) != flag.name => {
            profile.arity(first_word(flag)).map(|_| (FaultKind::RunTogether, is_fatal))
        }
        None if profile.is_fallback() || version.within(profile.releases.since, None) == Certainty::No => {
            None
        }
        None => {
            let is_checked = !profile.releases.checked.is_some_and(|checked| version.is_beyond(checked));
            // Home-made operators often give the scaffold a flag for the lock.
            let role =
                catalogue.election_flag(flag.name).filter(|role| role.is_some() || !profile.is_generic())?;
            Some((FaultKind::Foreign(role), is_fatal && is_checked))
        }
    }
}

/// What follows a space need not be an election setting, so it is never quoted.
fn first_word<'a>(flag: &Flag<'a>) -> &'a str {
    flag.name.split(char::is_whitespace).next().unwrap_or_default()
}

fn fault(reader: &Reader<'_>, flag: &Flag<'_>, kind: FaultKind, certain: bool) -> Fault {
    let at = flag.word.position();
    let is_ours = |entry: &&Entry| {
        entry.container == reader.container.name && entry.name == flag.name && entry.list == at.0
    };
    let origin = match (flag.word.form, reader.workload.patched.entries().iter().find(is_ours)) {
        (Form::Expanded { fetched: true, .. }, _) => Origin::Fetched,
        (_, Some(entry)) => Origin::Ours { at, replaced: entry.replaced.is_some() },
        _ => Origin::Written(at),
    };
    let name = if origin == Origin::Fetched { "(from a ConfigMap)" } else { first_word(flag) };
    Fault { kind, name: name.to_owned(), origin, certain }
}
