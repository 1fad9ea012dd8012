//! The profiles that are known, and which of them describes a container.

use std::{
    collections::{BTreeMap, HashMap},
    sync::Arc,
};

use super::{
    argv::{Argv, Word, letters},
    image::Image,
    launch::Launch,
    profile::Profile,
};
use crate::{
    text::{closest, quoted},
    workload::{Container, Role},
};

/// Each built-in profile's file name and text.
pub const BUILT_IN: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/profiles.rs"));

#[derive(Debug, thiserror::Error)]
#[error("profile {name}: {cause}")]
pub struct BadProfile {
    name: String,
    cause: String,
}

#[derive(Debug)]
pub struct Catalogue {
    by_name: BTreeMap<String, Arc<Profile>>,
    by_image: HashMap<String, Vec<Arc<Profile>>>,
    fallback: Arc<Profile>,
    /// Every election flag of any program, by its letters, with the setting that it is if we edit that.
    election_flags: HashMap<Vec<u8>, Option<Role>>,
}

impl Catalogue {
    /// The built-in profiles and the user's. One of the user's replaces a built-in one of the same name, and wins
    /// over one for the same image.
    pub fn new(own: Vec<Profile>) -> Result<Self, BadProfile> {
        let parse = |name: &str, text| {
            serde_saphyr::from_str::<Profile>(text)
                .map_err(|e| BadProfile { name: name.into(), cause: e.to_string() })
        };
        let built_in =
            BUILT_IN.iter().map(|(name, text)| parse(name, text)).collect::<Result<Vec<_>, _>>()?;
        let fallback = Arc::new(parse("common-spellings", include_str!("common-spellings.yaml"))?);

        let election_flags = built_in.iter().chain([&*fallback]).flat_map(election_flags).collect();
        let mut catalogue =
            Self { by_name: BTreeMap::new(), by_image: HashMap::new(), fallback, election_flags };
        for profile in own.into_iter().chain(built_in).map(Arc::new) {
            profile
                .validate()
                .map_err(|cause| BadProfile { name: profile.name.clone(), cause: cause.into() })?;
            if !catalogue.by_name.contains_key(&profile.name) {
                for image in &profile.r#match.images {
                    catalogue.by_image.entry(image.clone()).or_default().push(profile.clone());
                }
                catalogue.by_name.insert(profile.name.clone(), profile);
            }
        }
        Ok(catalogue)
    }

    /// The error says what to write instead.
    pub fn find(&self, name: &str) -> Result<&Arc<Profile>, String> {
        self.by_name.get(name).ok_or_else(|| match closest(name, self.by_name.keys().map(String::as_str)) {
            Some(near) => format!("there is no profile {}; write {near}", quoted(name)),
            None => format!("there is no profile {}; see `hustings profile list`", quoted(name)),
        })
    }

    pub fn profiles(&self) -> impl Iterator<Item = &Arc<Profile>> {
        self.by_name.values()
    }

    /// Stands in for programs with no profile.
    pub fn fallback(&self) -> &Arc<Profile> {
        &self.fallback
    }

    /// The profiles of the programs that an image holds, the most exact path first.
    pub fn for_image<'a>(&'a self, image: Image<'a>) -> impl Iterator<Item = &'a Arc<Profile>> {
        let is_another = move |profile: &Profile| {
            profile.r#match.other_tags.iter().any(|start| image.tag_starts_with(start))
        };
        image
            .paths()
            .filter_map(|path| self.by_image.get(path))
            .flatten()
            .filter(move |profile| !is_another(profile))
    }

    /// `Some` if any program takes this as an election flag.
    pub fn election_flag(&self, name: &str) -> Option<Option<Role>> {
        self.election_flags.get(&letters(name).collect::<Vec<_>>()).copied()
    }
}

/// Leaves out flags such as `--namespace`, which name a lock in one program and something else in the next.
fn election_flags(profile: &Profile) -> impl Iterator<Item = (Vec<u8>, Option<Role>)> {
    let edited = Role::ALL
        .into_iter()
        .flat_map(|role| profile.spellings_of(role).iter().map(move |s| (s, Some(role))));
    let flags = edited.chain(profile.lock_spellings().map(|spelling| (spelling, None)));
    flags.filter_map(|(spelling, role)| {
        let flag = spelling.source.flag()?;
        let is_telling =
            flag.to_ascii_lowercase().contains("leader") || (role.is_some() && flag.len() > "-x".len());
        is_telling.then(|| (letters(flag).collect(), role))
    })
}

impl Profile {
    /// Whether a container of one of this profile's images runs this program.
    pub(super) fn recognises(&self, launch: &Launch<'_>, container: &Container) -> bool {
        let rule = &self.r#match;
        let is_named =
            match container.env.iter().rfind(|variable| Some(&variable.name) == rule.command_env.as_ref()) {
                Some(variable) if !rule.commands.contains(&variable.value) => return false,
                Some(_) => !launch.words.is_empty(),
                None => {
                    launch.starts_with_any(&rule.commands)
                        || (launch.names_program && rule.commands.is_empty())
                }
            };
        // A path where an entrypoint's first argument would be is most likely another program of the image.
        let names_another = launch.start_of_arguments(&[]) > 0;
        if !is_named && (names_another || rule.entrypoint == Some(false)) {
            return false;
        }
        let words = launch.words.get(usize::from(is_named)..).unwrap_or_default();
        let argv = Argv::parse(words, self.parser, |name| self.arity(name));
        let positionals = || argv.positionals.iter().filter(|word| !word.is_empty() && !word.contains('$'));
        let is_selected = match positionals().next() {
            Some(_) => positionals()
                .take(rule.subcommand.len() + usize::from(self.parser.has_subcommands()))
                .eq(&rule.subcommand),
            // A switch that we do not know may have been taken to own the subcommand.
            None => rule.subcommand.iter().all(|wanted| words.iter().any(|word| word.text == *wanted)),
        };
        is_selected
            && !self.is_another_subcommand(words)
            && rule
                .flag
                .as_ref()
                .is_none_or(|needed| argv.flags.iter().any(|flag| self.same_flag(flag.name, needed)))
    }

    pub(super) fn is_another_subcommand(&self, words: &[Word<'_>]) -> bool {
        words.iter().any(|word| self.r#match.other_subcommands.iter().any(|other| *other == word.text))
    }
}
