//! AdmissionReview v1 on the wire.
//!
//! kube's types would parse both objects whole, and their response lacks a status code on denial.

use std::{borrow::Cow, collections::BTreeMap};

use base64::{Engine, prelude::BASE64_STANDARD};
use json_patch::PatchOperation;
use serde::{Deserialize, Serialize};
use serde_json::{error::Category, value::RawValue};

use crate::workload::null_as_default;

const API_VERSION: &str = "admission.k8s.io/v1";
const KIND: &str = "AdmissionReview";

/// Several times as deep as any real object, and within what serde_json takes.
const DEEPEST: usize = 100;

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum BadReview {
    #[error("the body is nested too deep: the limit is {DEEPEST} levels")]
    TooDeep,
    #[error("the body is not an AdmissionReview: {0}")]
    Malformed(String),
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Envelope<'a> {
    #[serde(default, borrow)]
    api_version: Cow<'a, str>,
    #[serde(default, borrow)]
    kind: Cow<'a, str>,
    #[serde(borrow)]
    request: Option<Request<'a>>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Request<'a> {
    #[serde(borrow)]
    pub uid: Cow<'a, str>,
    #[serde(borrow)]
    pub kind: Type<'a>,
    #[serde(borrow)]
    pub resource: Type<'a>,
    #[serde(deserialize_with = "null_as_default")]
    pub sub_resource: String,
    #[serde(borrow)]
    pub name: Cow<'a, str>,
    #[serde(borrow)]
    pub namespace: Cow<'a, str>,
    #[serde(borrow)]
    pub operation: Cow<'a, str>,
    #[serde(borrow)]
    pub user_info: User<'a>,
    #[serde(deserialize_with = "null_as_default")]
    pub dry_run: bool,
    #[serde(borrow)]
    pub object: Option<&'a RawValue>,
    #[serde(borrow)]
    pub old_object: Option<&'a RawValue>,
}

/// A group with a kind, or with a resource.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Type<'a> {
    #[serde(borrow)]
    pub group: Cow<'a, str>,
    #[serde(borrow, alias = "kind", alias = "resource")]
    pub name: Cow<'a, str>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct User<'a> {
    #[serde(borrow)]
    pub username: Cow<'a, str>,
    #[serde(deserialize_with = "null_as_default")]
    pub groups: Vec<String>,
}

impl<'a> Request<'a> {
    pub fn parse(body: &'a [u8]) -> Result<Self, BadReview> {
        if is_too_deep(body) {
            return Err(BadReview::TooDeep);
        }
        let malformed = |cause: &str| BadReview::Malformed(cause.into());
        let envelope: Envelope<'_> =
            serde_json::from_slice(body).map_err(|error| match error.classify() {
                // serde's own message would quote the value.
                Category::Data => malformed(&format!(
                    "a value of the wrong type at line {} column {}",
                    error.line(),
                    error.column()
                )),
                _ => malformed(&format!("invalid JSON: {error}")),
            })?;
        if envelope.api_version != API_VERSION || envelope.kind != KIND {
            return Err(malformed(&format!("expected apiVersion {API_VERSION} and kind {KIND}")));
        }
        let request = envelope.request.ok_or_else(|| malformed("it has no request"))?;
        if request.uid.is_empty() { Err(malformed("its request has no uid")) } else { Ok(request) }
    }
}

/// serde_json bounds only the depth of what it keeps, and we skip most of a review.
fn is_too_deep(json: &[u8]) -> bool {
    if json.iter().filter(|byte| matches!(byte, b'{' | b'[')).count() <= DEEPEST {
        return false;
    }
    let (mut depth, mut in_string, mut bytes) = (0_usize, false, json.iter());
    while let Some(byte) = bytes.next() {
        match byte {
            b'\\' => drop(bytes.next()),
            b'"' => in_string = !in_string,
            b'{' | b'[' if !in_string && depth == DEEPEST => return true,
            b'{' | b'[' if !in_string => depth += 1,
            b'}' | b']' if !in_string => depth = depth.saturating_sub(1),
            _ => {}
        }
    }
    false
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Response<'a> {
    uid: &'a str,
    allowed: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    status: Option<Status<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    patch_type: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    patch: Option<String>,
    #[serde(skip_serializing_if = "<[String]>::is_empty")]
    warnings: &'a [String],
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub audit_annotations: BTreeMap<&'static str, String>,
}

#[derive(Serialize)]
struct Status<'a> {
    code: u16,
    reason: &'static str,
    message: &'a str,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Reply<'a> {
    api_version: &'static str,
    kind: &'static str,
    response: &'a Response<'a>,
}

impl<'a> Response<'a> {
    pub fn new(
        uid: &'a str,
        denial: Option<&'a str>,
        patch: &[PatchOperation],
        warnings: &'a [String],
    ) -> Self {
        let patch = (!patch.is_empty()).then(|| serde_json::to_vec(patch).ok()).flatten();
        Self {
            uid,
            allowed: denial.is_none(),
            status: denial.map(|message| Status { code: 403, reason: "Forbidden", message }),
            patch_type: patch.as_ref().map(|_| "JSONPatch"),
            patch: patch.map(|json| BASE64_STANDARD.encode(json)),
            warnings,
            audit_annotations: BTreeMap::new(),
        }
    }

    pub fn to_json(&self) -> serde_json::Result<Vec<u8>> {
        let mut json = Vec::with_capacity(1024);
        serde_json::to_writer(&mut json, &Reply { api_version: API_VERSION, kind: KIND, response: self })?;
        Ok(json)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn brackets_inside_strings_are_no_nesting() {
        assert!(!is_too_deep(format!(r#"{{"a":"\"{}"}}"#, "[".repeat(500)).as_bytes()));
        assert!(is_too_deep(format!(r#"{{"a":"\\","b":{}"#, "[".repeat(500)).as_bytes()));
    }
}
