//! Decides which program, at which version, each container of a workload runs.

use std::sync::Arc;

use super::{catalogue::Catalogue, image::Image, launch::Launch, profile::Profile, version::Version};
use crate::workload::{Container, Pod, Workload};

const VERSION_LABEL: &str = "app.kubernetes.io/version";

/// An annotation's value: one for the workload's controller, or one for each named container.
#[derive(Clone, Debug)]
pub enum PerContainer<T> {
    Unnamed(T),
    Named(Vec<(String, T)>),
}

/// What the workload's annotations say of its programs.
#[derive(Clone, Debug, Default)]
pub struct Hints {
    pub profile: Option<PerContainer<Arc<Profile>>>,
    pub version: Option<PerContainer<Version>>,
    /// They only fill in what the image does not tell.
    pub yield_to_image: bool,
}

pub struct Program {
    pub profile: Arc<Profile>,
    pub version: Version,
}

fn named<'a, T>(values: &'a [(String, T)], container: &Container) -> Option<&'a T> {
    values.iter().find(|(name, _)| *name == container.name).map(|(_, value)| value)
}

/// A quick test that spares most workloads a reading. Every common spelling passes it.
pub(super) fn may_mention_election(container: &Container) -> bool {
    let variables = container.env.iter().flat_map(|variable| [&variable.name, &variable.value]);
    container.command.iter().chain(&container.args).chain(variables).any(|text| {
        let has =
            |part: &[u8]| text.as_bytes().windows(part.len()).any(|window| window.eq_ignore_ascii_case(part));
        has(b"leader") || has(b"-disable")
    })
}

/// The container that an unnamed profile means: the only one, or the only one that looks the part.
pub fn meant_container<'a>(pod: &'a Pod, profile: &Profile) -> Option<&'a Container> {
    let only = |fits: &dyn Fn(&Container) -> bool| {
        let mut fitting =
            pod.containers().map(|(_, container)| container).filter(|container| fits(container));
        fitting.next().filter(|_| fitting.next().is_none())
    };
    only(&|_| true).or_else(|| {
        only(&|container| {
            Image::parse(&container.image)
                .paths()
                .any(|path| profile.r#match.images.iter().any(|image| image == path))
                || Launch::of(container)
                    .is_some_and(|launch| launch.starts_with_any(&profile.r#match.commands))
        })
    })
}

/// Identifies the containers of one workload.
pub struct Identifier<'a> {
    workload: &'a Workload,
    hints: &'a Hints,
    catalogue: &'a Catalogue,
    meant: Option<&'a Container>,
    has_several_programs: bool,
}

impl<'a> Identifier<'a> {
    pub fn new(workload: &'a Workload, hints: &'a Hints, catalogue: &'a Catalogue) -> Self {
        let pod = workload.template.pod();
        let meant = match &hints.profile {
            Some(PerContainer::Unnamed(profile)) => meant_container(pod, profile),
            _ => None,
        };
        let is_known = |container: &Container| {
            meant.is_some_and(|meant| meant.name == container.name)
                || matches!(&hints.profile, Some(PerContainer::Named(profiles)) if named(profiles, container).is_some())
                || catalogue.for_image(Image::parse(&container.image)).next().is_some()
        };
        let has_several_programs =
            hints.version.is_some() && pod.containers().filter(|(_, c)| is_known(c)).count() > 1;
        Self { workload, hints, catalogue, meant, has_several_programs }
    }

    /// `None` for a program with no profile.
    pub fn identify(&self, container: &Container) -> Option<Program> {
        let image = Image::parse(&container.image);
        let annotated = match &self.hints.profile {
            Some(PerContainer::Unnamed(profile)) => {
                self.meant.filter(|meant| meant.name == container.name).map(|_| profile)
            }
            Some(PerContainer::Named(profiles)) => named(profiles, container),
            None => None,
        };
        let mut candidates = self.catalogue.for_image(image).peekable();
        let launch = candidates.peek().and_then(|_| Launch::of(container));
        let recognised =
            launch.and_then(|launch| candidates.find(|profile| profile.recognises(&launch, container)));
        let profile =
            if self.hints.yield_to_image { recognised.or(annotated) } else { annotated.or(recognised) }?;

        let version = self.version(container, profile, annotated.is_some()).unwrap_or(Version::UNKNOWN);
        Some(Program { profile: profile.clone(), version })
    }

    fn version(&self, container: &Container, profile: &Profile, is_named: bool) -> Option<Version> {
        let tagged = Image::parse(&container.image).version();
        // An unnamed version may be that of the program that a sidecar serves.
        let is_ambiguous =
            !is_named && profile.r#match.sidecar && self.workload.template.pod().containers().count() > 1;
        let (annotated, yields) = match &self.hints.version {
            Some(PerContainer::Unnamed(version)) => {
                let rival = tagged.filter(|_| is_ambiguous).unwrap_or(*version);
                (Some(version.spanning(rival)), self.has_several_programs)
            }
            Some(PerContainer::Named(versions)) => (named(versions, container).copied(), false),
            None => (None, false),
        };
        let labelled = || {
            let labels = profile.releases.label.as_deref().into_iter().chain([VERSION_LABEL]);
            let own = labels.filter(|_| !profile.r#match.sidecar);
            own.filter_map(|label| self.label(label)).find_map(Version::parse)
        };
        let written =
            if yields || self.hints.yield_to_image { tagged.or(annotated) } else { annotated.or(tagged) };
        written.or_else(labelled)
    }

    fn label(&self, key: &str) -> Option<&'a str> {
        self.workload
            .metadata
            .labels
            .get(key)
            .or_else(|| self.workload.template.metadata().labels.get(key))
            .map(String::as_str)
    }
}
