//! The policy file. The comments on its fields are its reference.

use std::{collections::BTreeMap, fmt};

use schemars::JsonSchema;
use serde::{
    Deserialize, Deserializer, Serialize,
    de::{DeserializeOwned, Error as _, MapAccess, Visitor, value::MapAccessDeserializer},
};
use serde_saphyr::{Spanned, UserMessageFormatter};

use super::exemption::Exemption;
use crate::engine::{
    duration::Duration,
    facts::Duty,
    finding::{RuleId, Severity},
    profile::{FormatVersion, Keys, OwnProfile, Profile},
    workload::null_as_default,
};

/// What the webhook does about an error.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    JsonSchema,
    strum::EnumString,
    strum::VariantNames,
    strum::Display,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Mode {
    /// Patch what can be patched, and deny the rest.
    #[default]
    Enforce,
    /// Deny, and never patch.
    Validate,
    /// Only warn.
    Warn,
}

/// What becomes of election in a workload of one replica that no timings can carry through an API outage.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema, strum::EnumString)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum OneReplicaElection {
    /// Leave it on. The leader exits in a long outage, and is restarted.
    Keep,
    /// Turn it off, if the workload is a StatefulSet or uses Recreate. An eviction or a lost node can still overlap two
    /// pods, and both then act.
    Drop,
}

/// Whose Leases the server releases once their holder has exited.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema, strum::EnumString)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum ReleaseLeases {
    /// Nobody's.
    Never,
    /// Those of controllers whose timings hustings has raised.
    Patched,
    /// Those of all controllers that have a profile.
    Always,
}

/// A rule's severity.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    Error,
    Warning,
    Note,
    // YAML 1.1 tools, Helm among them, rewrite a bare `off` as `false`.
    #[serde(alias = "false", alias = "False", alias = "FALSE")]
    Off,
}

impl Level {
    pub fn severity(self) -> Option<Severity> {
        match self {
            Self::Error => Some(Severity::Error),
            Self::Warning => Some(Severity::Warning),
            Self::Note => Some(Severity::Note),
            Self::Off => None,
        }
    }
}

/// What hustings asks of controllers, and how firmly. A section with nothing under it counts as left out.
#[derive(Clone, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct Policy {
    /// 1, which is also the default.
    pub format_version: FormatVersion,
    /// `enforce` by default. `--mode` overrides it.
    pub mode: Mode,
    /// Other modes for single namespaces.
    #[serde(deserialize_with = "null_as_default")]
    #[schemars(with = "Option<BTreeMap<String, Mode>>")]
    pub namespace_modes: BTreeMap<String, Mode>,
    /// The API outage that a leader should survive: one duration, such as `90s`, or the two keys below.
    #[serde(deserialize_with = "one_target_or_two")]
    #[schemars(schema_with = "one_target_or_two_schema")]
    pub outage_tolerance: Targets,
    /// The longest acceptable failover after a crash: 300s by default. No raise goes past it.
    #[serde(deserialize_with = "positive")]
    #[schemars(with = "Duration")]
    pub failover_limit: Duration,
    /// `keep` by default. `drop` turns election off for one replica whose timings cannot reach the target.
    pub one_replica_election: OneReplicaElection,
    /// Take an edit out again when the program refuses it. True by default. Without it, nothing is added to a release
    /// that is newer than its profile.
    pub withdraw_patches: bool,
    /// `patched` by default. With `never`, no annotation can ask for a release either.
    pub release_leases: ReleaseLeases,
    /// Write an Event for each patch, withdrawal, release and new finding. True by default.
    pub write_events: bool,
    /// Severities by rule ID. The cases that a rule itself takes as milder are never made stricter.
    #[serde(deserialize_with = "null_as_default")]
    #[schemars(with = "Option<BTreeMap<RuleId, Level>>")]
    pub rules: BTreeMap<RuleId, Level>,
    /// Further profiles. One replaces a built-in profile of the same name, and wins over one for the same image.
    #[serde(deserialize_with = "valid_profiles")]
    #[schemars(with = "Option<Vec<Profile>>")]
    pub profiles: Vec<OwnProfile>,
    /// Profiles by image, for rebuilt, renamed and home-made programs: `example.com/acme/*-operator: kubebuilder`. Any
    /// prefix may stand before the path, and a `*` stands for any characters but `/`. The longest pattern wins.
    #[serde(deserialize_with = "null_as_default")]
    #[schemars(with = "Option<BTreeMap<String, String>>")]
    pub aliases: BTreeMap<String, String>,
    /// Rules that some workloads are exempt from, as with an `ignore.hustings.dev` annotation.
    #[serde(deserialize_with = "null_as_default")]
    #[schemars(with = "Option<Vec<Exemption>>")]
    pub exemptions: Vec<Exemption>,
    /// Only warn of an error that the stored object already had. False by default.
    pub tolerate_existing_errors: bool,
    /// Let a workload's own annotations and owner references weaken this policy. True by default.
    pub allow_workload_overrides: bool,
    /// Users and groups whose writes are in `warn` mode, as they would fight a patch or stall on a denial.
    /// By default `system:addon-manager`, `eks:addon-manager` and `aksService`.
    #[serde(deserialize_with = "addon_managers")]
    #[schemars(with = "Option<Vec<String>>")]
    pub addon_managers: Vec<String>,
}

impl Default for Policy {
    fn default() -> Self {
        Self {
            format_version: FormatVersion,
            mode: Mode::Enforce,
            namespace_modes: BTreeMap::new(),
            outage_tolerance: Targets::default(),
            failover_limit: Duration::from_secs(300),
            one_replica_election: OneReplicaElection::Keep,
            withdraw_patches: true,
            release_leases: ReleaseLeases::Patched,
            write_events: true,
            rules: BTreeMap::new(),
            profiles: Vec::new(),
            aliases: BTreeMap::new(),
            exemptions: Vec::new(),
            tolerate_existing_errors: false,
            allow_workload_overrides: true,
            addon_managers: ["system:addon-manager", "eks:addon-manager", "aksService"]
                .map(String::from)
                .into(),
        }
    }
}

/// The API outage that a leader should survive.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct Targets {
    /// 60s by default.
    #[serde(deserialize_with = "not_negative")]
    #[schemars(with = "Duration")]
    pub one_replica: Duration,
    /// 60s by default.
    #[serde(deserialize_with = "not_negative")]
    #[schemars(with = "Duration")]
    pub several_replicas: Duration,
}

impl Targets {
    /// One outage befalls every workload, so a forecast takes the longer target.
    pub fn longest(self) -> Duration {
        self.one_replica.max(self.several_replicas)
    }
}

impl Default for Targets {
    fn default() -> Self {
        Self { one_replica: Duration::from_secs(60), several_replicas: Duration::from_secs(60) }
    }
}

fn one_target_or_two<'de, D: Deserializer<'de>>(from: D) -> Result<Targets, D::Error> {
    struct OneOrTwo;

    impl<'de> Visitor<'de> for OneOrTwo {
        type Value = Targets;

        fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.write_str("a duration with a unit, such as 90s, or the keys oneReplica and severalReplicas")
        }

        fn visit_unit<E>(self) -> Result<Targets, E> {
            Ok(Targets::default())
        }

        fn visit_str<E: serde::de::Error>(self, text: &str) -> Result<Targets, E> {
            let both = not_negative(serde::de::value::StrDeserializer::new(text))?;
            Ok(Targets { one_replica: both, several_replicas: both })
        }

        fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Targets, A::Error> {
            Targets::deserialize(MapAccessDeserializer::new(map))
        }
    }

    from.deserialize_any(OneOrTwo)
}

fn one_target_or_two_schema(generator: &mut schemars::SchemaGenerator) -> schemars::Schema {
    let (one, two) = (generator.subschema_for::<Duration>(), generator.subschema_for::<Targets>());
    schemars::json_schema!({"anyOf": [one, two, {"type": "null"}]})
}

fn addon_managers<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<String>, D::Error> {
    Ok(Option::deserialize(from)?.unwrap_or_else(|| Policy::default().addon_managers))
}

fn not_negative<'de, D: Deserializer<'de>>(from: D) -> Result<Duration, D::Error> {
    Some(Duration::deserialize(from)?)
        .filter(|d| *d >= Duration::ZERO)
        .ok_or_else(|| D::Error::custom("must not be negative"))
}

fn positive<'de, D: Deserializer<'de>>(from: D) -> Result<Duration, D::Error> {
    Some(Duration::deserialize(from)?)
        .filter(|d| *d > Duration::ZERO)
        .ok_or_else(|| D::Error::custom("must be above zero"))
}

fn valid_profiles<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<OwnProfile>, D::Error> {
    let written: Vec<Spanned<Profile>> = null_as_default(from)?;
    let mut profiles: Vec<OwnProfile> = Vec::new();
    for Spanned { value: profile, referenced, .. } in written {
        let is_repeated = profiles.iter().any(|other| other.profile.name == profile.name);
        let verdict =
            if is_repeated { Err("its name is taken by an earlier one") } else { profile.validate() };
        verdict.map_err(|cause| {
            D::Error::custom(format!("the profile at line {}: {cause}", referenced.line()))
        })?;
        profiles.push(OwnProfile { profile, keys: Keys::new() });
    }
    Ok(profiles)
}

impl Policy {
    pub fn asks_for(&self, duty: Duty) -> bool {
        match duty {
            Duty::Withdraw => self.withdraw_patches,
            Duty::Release => self.release_leases != ReleaseLeases::Never,
            Duty::Tell => self.write_events,
        }
    }

    /// The error names the line.
    pub fn parse(text: &str) -> Result<Self, String> {
        Ok(only_document::<Self>(text)?.with_profile_keys(only_document(text)?))
    }

    /// A typed profile no longer tells a key that is left out from one that is written with its default.
    pub(super) fn with_profile_keys(mut self, written: ProfileKeys) -> Self {
        for (own, keys) in self.profiles.iter_mut().zip(written.profiles.into_iter().flatten()) {
            own.keys = keys;
        }
        self
    }
}

#[derive(Default, Deserialize)]
pub(super) struct ProfileKeys {
    profiles: Option<Vec<Keys>>,
}

/// The default, where the text has no document.
pub fn only_document<T: DeserializeOwned + Default>(text: &str) -> Result<T, String> {
    let documents: Vec<Spanned<T>> =
        serde_saphyr::from_str_multiple_with_options(text, serde_saphyr::options! { with_snippet: false })
            .map_err(|error| cause_of(&error, text))?;
    if let Some(second) = documents.get(1) {
        let line = second.referenced.line();
        return Err(format!("a second document starts at line {line}; remove the `---` before it"));
    }
    Ok(documents.into_iter().next().map(|document| document.value).unwrap_or_default())
}

/// Text that is copied from a web page can have no-break spaces, which nobody sees.
fn cause_of(error: &serde_saphyr::Error, text: &str) -> String {
    let cause = error.render_with_formatter(&UserMessageFormatter);
    let number = error.location().map(|location| location.line());
    match (1..).zip(text.lines()).find(|(at, line)| Some(*at) == number && line.contains('\u{a0}')) {
        Some(_) => format!("{cause}. That line has a no-break space (U+00A0), which is no space to YAML"),
        None => cause,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Users keep such files: this one must open whole in every release.
    #[test]
    fn format_version_1_opens_whole() {
        let policy = Policy::parse(include_str!("../../../tests/fixtures/policy-v1.yaml")).unwrap();
        assert_eq!((policy.mode, policy.namespace_modes["trial"]), (Mode::Validate, Mode::Warn));
        let Targets { one_replica, several_replicas } = policy.outage_tolerance;
        assert_eq!(
            [one_replica, several_replicas, policy.failover_limit].map(Duration::whole_secs),
            [90, 20, 240]
        );
        assert_eq!(policy.rules.values().collect::<Vec<_>>(), [&Level::Error, &Level::Off, &Level::Off]);
        assert!(policy.tolerate_existing_errors && !policy.allow_workload_overrides);
        assert_eq!(policy.addon_managers, ["platform-bot"]);
        assert_eq!(policy.profiles[0].profile.renew.spellings[0].source.name(), "RENEW_SECONDS");
    }

    #[test]
    fn an_empty_file_is_the_default_policy() {
        assert_eq!(Policy::parse("# nothing yet\n").unwrap().mode, Mode::Enforce);
    }

    #[test]
    fn empty_sections_and_documents_count_as_left_out() {
        let text = "---\nnamespaceModes:\noutageTolerance:\nrules:\n  # no-release: off\nprofiles:\naddonManagers:\n---\n";
        assert_eq!(format!("{:?}", Policy::parse(text).unwrap()), format!("{:?}", Policy::default()));
    }

    #[test]
    fn one_duration_sets_both_targets() {
        let targets = Policy::parse("outageTolerance: 90s").unwrap().outage_tolerance;
        assert_eq!([targets.one_replica, targets.several_replicas], [Duration::from_secs(90); 2]);
    }

    #[test]
    fn the_format_version_may_be_quoted() {
        Policy::parse("formatVersion: \"1\"").unwrap();
    }

    #[test]
    fn an_error_names_its_line_and_cause() {
        let cases = [
            ("mode: warn\nmoed: warn\n", "moed"),
            ("mode: warn\nfailoverLimit: 300\n", "a duration with a unit"),
            ("mode: warn\nfailoverLimit: -5s\n", "above zero"),
            ("mode: warn\noneReplicaElection: off\n", "drop"),
            ("mode: warn\nformatVersion: 2\n", "reads formatVersion 1"),
            ("mode: warn\nformatVersion: v1\n", "reads formatVersion 1"),
            ("mode: warn\nformatVersion:\n", "has no value"),
            ("# copied\nmode:\u{a0}warn\n", "no-break space"),
            ("outageTolerance:\n\u{a0}\u{a0}oneReplica: 9s\n", "no-break space"),
            ("mode: warn\nmode: warn\n", "key `mode` is not allowed here"),
            ("{mode: warn}\n--- {mode: warn}\n", "a second document"),
            ("mode: warn\noutageTolerance: 90\n", "a duration with a unit"),
            ("mode: warn\noutageTolerance: -9s\n", "must not be negative"),
            ("outageTolerance:\n  oneReplicas: 9s\n", "oneReplicas"),
            ("rules:\n  no-such-rule: off\n", "no-such-rule"),
            ("profiles:\n  - name: mine\n", "parser is missing"),
            (
                "profiles:\n  - {name: a, parser: pflag, switch: {spellings: [{flag: on}]}}\n",
                "with its dashes",
            ),
        ];
        for (text, cause) in cases {
            let error = Policy::parse(text).unwrap_err();
            assert!(error.contains(cause) && error.contains("line 2"), "{error}");
        }
    }
}
