//! The profile format: what one program's election looks like from outside. The comments here are its reference.

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

use super::{
    behaviour::{ByRelease, HealthEndpoint, LostLease},
    example::Example,
    image::is_pattern,
    spelling::{SettingValue, Source, Spelling, Syntax},
    version::{Certainty, Release, Version},
};
use crate::engine::{
    container::{Arity, Parser},
    duration::Duration,
    workload::SettingKind,
};

/// The version of a stored format. There is one so far.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(try_from = "Value")]
#[schemars(with = "u32")]
pub struct FormatVersion;

impl TryFrom<Value> for FormatVersion {
    type Error = String;

    fn try_from(version: Value) -> Result<Self, String> {
        match version {
            _ if version == 1 || version == "1" => Ok(Self),
            Value::Null => Err("formatVersion has no value; write 1".into()),
            _ => Err(format!("this release of hustings reads formatVersion 1, not {version}")),
        }
    }
}

/// What one program's election looks like from outside.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct Profile {
    /// 1, which is also the default.
    pub format_version: FormatVersion,
    /// Lower-case letters, digits and dashes. The `hustings.dev/profile` annotation takes it.
    pub name: String,
    /// A profile from which it takes every key that it does not write, but for `title`, `sources`, `releases`, `match`,
    /// `examples` and `runAgainst`. To correct a built-in profile, extend it under its own name, which keeps those too.
    pub extends: Option<String>,
    /// The program, in a few words.
    pub title: String,
    /// The upstream files that the profile rests on.
    pub sources: Vec<String>,
    /// A release whose real build has been run against the profile.
    pub run_against: Option<Release>,
    /// Containers as upstream ships them, with the readings that follow.
    pub examples: Vec<Example>,
    /// The releases that it describes.
    pub releases: Releases,
    /// How the program is recognised. Without images, only the annotation chooses the profile.
    pub r#match: Match,
    /// How the program reads its command line.
    pub parser: Parser,
    /// `--leader_elect` is read as `--leader-elect`.
    pub underscores: bool,
    /// The image has an ENTRYPOINT and no CMD, so a first `args` discards nothing.
    pub image_has_no_cmd: bool,
    /// The same, from this release on.
    pub image_has_no_cmd_since: Option<Release>,
    /// False for a program that cannot elect.
    pub elects: Option<bool>,
    /// Where `key` spellings are looked up, strongest first.
    pub config: Vec<Config>,
    /// Whether it elects.
    pub switch: SettingSpec<bool>,
    /// Settings that must all be written before the switch may be turned on.
    pub switch_needs: Vec<Spelling>,
    /// Settings that keep the switch from being turned on.
    pub switch_conflicts: Vec<Spelling>,
    /// The lease duration.
    pub lease: SettingSpec<Duration>,
    /// The renew deadline.
    pub renew: SettingSpec<Duration>,
    /// The retry period.
    pub retry: SettingSpec<Duration>,
    /// The name of the lock.
    pub lock_name: SettingSpec<String>,
    /// The namespace of the lock. With no default, the pod's.
    pub lock_namespace: SettingSpec<String>,
    /// `leases`, `configmaps`, `endpoints` or a hybrid such as `configmapsleases`. With no default, `leases`.
    pub lock_type: SettingSpec<String>,
    /// Into how many locks the work is sharded.
    pub buckets: SettingSpec<u32>,
    /// Settings that change the lock's name in a way that is not computed.
    pub lock_varies_with: Vec<Spelling>,
    /// Settings with which it assigns its work without any lock.
    pub leaseless_with: Vec<Spelling>,
    /// Whether it tries to release its lease, when it is told to stop and after a failed renewal.
    pub release: SettingSpec<bool>,
    /// Whether it waits for that release before it exits. Left out, it is taken to.
    pub finishes_release: Option<ByRelease<bool>>,
    /// From this release on, its requests for the lock time out after half of the renew deadline. That bounds how long
    /// a cut-off leader tries to release its lease, so a shorter lease duration is safe.
    pub half_renew_timeout_since: Option<Release>,
    /// Further election flags that it accepts. An election flag that the profile does not list is a `malformed-flag`.
    pub other_flags: Vec<OtherFlag>,
    /// What it does once it has lost its Lease: `exits`, `contends` or `idles`. Left out, it is taken to exit.
    pub lost_lease: Option<ByRelease<LostLease>>,
    /// True is short for `lostLease: contends`, and false for `lostLease: exits`. It wins over that key.
    pub outlives_lease: Option<bool>,
    /// Whether a failed call to the API server ends it once it runs, with or without election.
    pub exits_on_api_error: Option<bool>,
    /// Settings with which it does.
    pub exits_on_api_error_with: Vec<Spelling>,
    /// What its health endpoints need. The first that fits a probe counts.
    pub probes: Vec<HealthEndpoint>,
    /// The failover of other systems waits for it to lead, so the timings of several replicas are not raised unasked.
    pub failover_waits_on_it: bool,
    /// It serves its webhooks only while it leads. The timings of several replicas are not raised unasked either.
    pub webhooks_need_leadership: bool,
    /// Election guards only side work, so running without it is a warning and not an error.
    pub side_work_only: bool,
    /// It is made to run several replicas without election, as a webhook or a data plane is, so that draws no finding.
    pub runs_side_by_side: bool,
    /// The same, where one of these settings is written and is not false.
    pub side_by_side_with: Vec<Spelling>,
    /// A slow failover would harm it more than a restart, so its timings are never raised.
    pub needs_fast_failover: bool,
    /// Only the leader passes its readiness probe.
    pub readiness_needs_leadership: bool,
    /// HTTP paths that a standby does pass, where readiness otherwise needs leadership.
    pub standby_probe_paths: Vec<String>,
    /// Likewise ports, by name or number.
    pub standby_probe_ports: Vec<String>,
}

/// An election flag that hustings does not read.
#[derive(Clone, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(untagged, deny_unknown_fields, expecting = "expected a flag, or the keys flag, since and before")]
pub enum OtherFlag {
    /// One that every release has.
    Always(String),
    /// One that only some releases have.
    Within {
        /// With its dashes.
        flag: String,
        /// The first release that has it.
        since: Option<Release>,
        /// The first release that no longer has it.
        before: Option<Release>,
    },
}

impl OtherFlag {
    pub fn name(&self) -> &str {
        let (Self::Always(flag) | Self::Within { flag, .. }) = self;
        flag
    }

    pub fn is_in(&self, version: Version) -> Certainty {
        match self {
            Self::Always(_) => Certainty::Yes,
            Self::Within { since, before, .. } => version.within(*since, *before),
        }
    }
}

/// The releases that a profile describes.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct Releases {
    /// The oldest. Of older ones no default is assumed, and nothing is added to them.
    pub since: Option<Release>,
    /// The newest whose source was read. A later minor release is unread: if it has an election flag that the profile lacks,
    /// the profile is taken to be out of date.
    pub checked: Option<Release>,
    /// Older releases cannot elect at all.
    pub elects_since: Option<Release>,
    /// This release and later ones cannot elect any more.
    pub elects_before: Option<Release>,
    /// A workload label that gives the version, besides `app.kubernetes.io/version`.
    pub label: Option<String>,
}

/// How a program is recognised.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct Match {
    /// Image paths without a registry. Any prefix may stand before one. A `*` stands for any characters but `/`, and makes
    /// the profile that of a family of programs. A profile that names an image exactly wins over a family.
    pub images: Vec<String>,
    /// Paths or patterns that match `images`, and hold some other program.
    pub except_images: Vec<String>,
    /// Other last path segments under which rebuilds ship it. Such an image is only a likely match.
    pub resembles: Vec<String>,
    /// The base names under which it is started. With any other `command` a container is not this program.
    pub commands: Vec<String>,
    /// A variable that, where it is set, chooses the program in place of the command's name.
    pub command_env: Option<String>,
    /// False where the image runs something else unless the container names the program.
    pub entrypoint: Option<bool>,
    /// The leading words that select it.
    pub subcommand: Vec<String>,
    /// Words that select another program of the same binary.
    pub other_subcommands: Vec<String>,
    /// Flags that take a value, which is then not mistaken for one of those words.
    pub valued_flags: Vec<String>,
    /// How the tags begin under which the same repository holds another program.
    pub other_tags: Vec<String>,
    /// A flag that must be present. As `--flag=value`, it must list that value.
    pub flag: Option<String>,
    /// It runs beside another project's program, so the workload's version label is not its own.
    pub sidecar: bool,
}

/// A source of configuration keys: exactly one of inline, file, path, directory and configMap.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct Config {
    /// A flag whose value is YAML or JSON.
    pub inline: Option<String>,
    /// A flag that names a YAML file.
    pub file: Option<String>,
    /// The file that is read when that flag is absent.
    pub default_path: Option<String>,
    /// A file at a fixed place. If no volume is mounted there, its keys count as unset.
    pub path: Option<String>,
    /// `yaml`, which is the default, or `properties`.
    pub format: ConfigFormat,
    /// Election flags are ignored once the file is given.
    pub replaces_flags: bool,
    /// A flag that names a folder with one file a key.
    pub directory: Option<String>,
    /// A ConfigMap that the program fetches once, at start.
    pub config_map: Option<String>,
    /// A variable that overrides that ConfigMap's name.
    pub name_env: Option<String>,
    /// A variable that gives its namespace; otherwise the pod's.
    pub namespace_env: Option<String>,
}

/// The syntax of a config file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum ConfigFormat {
    #[default]
    Yaml,
    Properties,
}

impl Config {
    pub fn flag(&self) -> Option<&str> {
        self.inline.as_deref().or(self.file.as_deref()).or(self.directory.as_deref())
    }
}

/// One setting of a program.
#[derive(Clone, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, bound(deserialize = "T: Deserialize<'de>"))]
#[schemars(rename = "Setting of {T}")]
pub struct SettingSpec<T> {
    /// Its value when nothing is written. Leave it out if that is not known.
    pub default: Option<T>,
    /// Other defaults of older releases, oldest first.
    #[serde(default)]
    pub earlier: Vec<Earlier<T>>,
    /// The ways to write it, strongest first. With none, it cannot be set.
    #[serde(default)]
    pub spellings: Vec<Spelling>,
    /// For a timing that the program computes from another.
    pub derived: Option<Derived>,
}

impl<T> Default for SettingSpec<T> {
    fn default() -> Self {
        Self { default: None, earlier: Vec::new(), spellings: Vec::new(), derived: None }
    }
}

/// The default of older releases.
#[derive(Clone, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "Earlier {T}")]
pub struct Earlier<T> {
    /// The first release with another default.
    pub before: Release,
    /// The default until then.
    pub default: T,
}

impl<T> Earlier<T> {
    pub(super) fn at(all: &[Self], version: Version) -> Option<&T> {
        all.iter()
            .find(|old| version.within(None, Some(old.before)) == Certainty::Yes)
            .map(|old| &old.default)
    }
}

/// `from` × `times` ÷ `over` + `plus`.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Derived {
    /// lease, renew or retry.
    #[schemars(with = "String")]
    pub from: SettingKind,
    /// 1 by default.
    pub times: Option<u16>,
    /// 1 by default.
    pub over: Option<u16>,
    /// 0s by default.
    pub plus: Option<Duration>,
}

impl Derived {
    pub fn apply(self, from: Duration) -> Duration {
        from.scaled(self.times.unwrap_or(1).into(), self.over.unwrap_or(1).into())
            + self.plus.unwrap_or_default()
    }
}

impl<T: SettingValue> SettingSpec<T> {
    /// With no version, today's default is the likely one.
    pub fn default_at(&self, version: Version) -> Option<&T> {
        Earlier::at(&self.earlier, version).or(self.default.as_ref())
    }

    pub(super) fn is_well_typed(&self) -> bool {
        let fits =
            |s: &Spelling| T::SYNTAXES.contains(&s.syntax) && !matches!(s.source, Source::KeyPrefix(_));
        self.spellings.iter().all(fits)
    }
}

impl Profile {
    /// Whether it stands for many programs, which may each have more flags and other defaults.
    pub fn is_generic(&self) -> bool {
        self.r#match.images.is_empty() || self.r#match.images.iter().any(|image| is_pattern(image))
    }

    /// With what follows from its parser: some take no value after a switch, and kingpin negates each with `--no-`.
    pub(super) fn with_parsers_spellings(mut self) -> Self {
        if self.parser.switches_take_values() {
            return self;
        }
        for spellings in [&mut self.switch.spellings, &mut self.release.spellings] {
            let mut negations = Vec::new();
            for spelling in
                spellings.iter_mut().filter(|spelling| spelling.gate.is_none() && spelling.lists.is_none())
            {
                let Source::Flag(flag) = &spelling.source else { continue };
                spelling.syntax = Syntax::Bare;
                if let (Parser::Kingpin, Some(name)) = (self.parser, flag.strip_prefix("--")) {
                    let source = Source::Flag(format!("--no-{name}"));
                    negations.push(Spelling { source, inverted: !spelling.inverted, ..spelling.clone() });
                }
            }
            spellings.extend(negations);
        }
        self
    }

    pub fn after_lost_lease(&self, version: Version) -> LostLease {
        let short =
            self.outlives_lease.map(|outlives| if outlives { LostLease::Contends } else { LostLease::Exits });
        short.or_else(|| self.lost_lease.as_ref()?.at(version)).unwrap_or_default()
    }

    pub fn timing(&self, setting_kind: SettingKind) -> Option<&SettingSpec<Duration>> {
        match setting_kind {
            SettingKind::Switch => None,
            SettingKind::Lease => Some(&self.lease),
            SettingKind::Renew => Some(&self.renew),
            SettingKind::Retry => Some(&self.retry),
        }
    }

    pub fn spellings_of(&self, setting_kind: SettingKind) -> &[Spelling] {
        self.timing(setting_kind).map_or(&self.switch.spellings, |spec| &spec.spellings)
    }

    pub fn lock_spellings(&self) -> impl Iterator<Item = &Spelling> {
        let names = [&self.lock_name, &self.lock_namespace, &self.lock_type];
        names.into_iter().flat_map(|spec| &spec.spellings).chain(&self.buckets.spellings)
    }

    /// Every spelling of an election setting.
    pub fn spellings(&self) -> impl Iterator<Item = &Spelling> {
        let edited = SettingKind::ALL.into_iter().flat_map(|setting_kind| self.spellings_of(setting_kind));
        edited.chain(self.lock_spellings()).chain(&self.release.spellings)
    }

    /// Whether a configuration key bears on its election.
    pub fn reads_key(&self, key: &str) -> bool {
        self.spellings().chain(&self.lock_varies_with).any(|spelling| match &spelling.source {
            Source::Key(own) => own == key,
            Source::KeyPrefix(prefix) => key.starts_with(prefix),
            Source::Flag(_) | Source::Env(_) => false,
        })
    }

    /// Whether the program has a spelling at a version.
    pub fn has(&self, spelling: &Spelling, version: Version) -> Certainty {
        let described = version.within(self.releases.since, None).max(Certainty::Maybe);
        version.within(spelling.since, spelling.before).min(described).min(self.can_elect(version))
    }

    pub fn takes_first_args(&self, version: Version) -> bool {
        self.image_has_no_cmd || version.is_surely_from(self.image_has_no_cmd_since)
    }

    pub fn can_elect(&self, version: Version) -> Certainty {
        if self.elects == Some(false) {
            Certainty::No
        } else {
            version.within(self.releases.elects_since, self.releases.elects_before)
        }
    }

    /// Whether the program reads the flag `written` as the flag `spelt`.
    pub fn same_flag(&self, written: &str, notation: &str) -> bool {
        let bare = |flag: &'_ str| -> usize {
            let dashes = if flag.starts_with("--") { 2 } else { 1 };
            if self.parser.takes_single_dash() { dashes } else { 0 }
        };
        let normal = |byte| if self.underscores && byte == b'_' { b'-' } else { byte };
        written.bytes().skip(bare(written)).map(normal).eq(notation.bytes().skip(bare(notation)).map(normal))
    }

    pub fn arity(&self, flag: &str) -> Option<Arity> {
        let is_it = |spelling: &Spelling| {
            spelling.source.flag().is_some_and(|notation| self.same_flag(flag, notation))
        };
        let mut booleans = self.switch.spellings.iter().chain(&self.release.spellings);
        if booleans.any(|spelling| is_it(spelling) && spelling.is_boolean_flag()) {
            Some(Arity::Switch)
        } else {
            self.spellings().any(is_it).then_some(Arity::Valued)
        }
    }

    /// As [`Self::arity`], for flags that are no election settings too.
    pub fn arity_of_any(&self, flag: &str) -> Option<Arity> {
        let mut valued = self
            .r#match
            .valued_flags
            .iter()
            .map(String::as_str)
            .chain(self.config.iter().filter_map(Config::flag))
            .chain(
                self.exits_on_api_error_with
                    .iter()
                    .filter(|it| it.lists.is_some())
                    .filter_map(|it| it.source.flag()),
            );
        self.arity(flag).or_else(|| valued.any(|name| self.same_flag(flag, name)).then_some(Arity::Valued))
    }
}
