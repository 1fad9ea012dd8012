//! Reads and writes the cluster's objects as whichever lean type the caller names.

use std::time::Duration;

use bytes::Bytes;
use http::{Request, StatusCode, header};
use k8s_openapi::jiff::{Timestamp, fmt::rfc2822::DateTimeParser};
use kube::{
    api::{GetParams, ListParams, PostParams},
    client::Body,
    core::{Status, request},
};
use serde::{Deserialize, Serialize, de::DeserializeOwned};

use crate::engine::workload::{Kind, Selector, null_as_default};

#[derive(Clone, Copy, Debug)]
pub struct Resource {
    api_version: &'static str,
    pub plural: &'static str,
}

impl Resource {
    pub const CONFIG_MAPS: Self = Self::new("v1", "configmaps");
    pub const PODS: Self = Self::new("v1", "pods");
    pub const NAMESPACES: Self = Self::new("v1", "namespaces");
    pub const SERVICES: Self = Self::new("v1", "services");
    pub const SERVICE_ACCOUNTS: Self = Self::new("v1", "serviceaccounts");
    pub const REPLICA_SETS: Self = Self::new("apps/v1", "replicasets");
    pub const CONTROLLER_REVISIONS: Self = Self::new("apps/v1", "controllerrevisions");
    pub const AUTOSCALERS: Self = Self::new("autoscaling/v2", "horizontalpodautoscalers");
    pub const ACCESS_REVIEWS: Self = Self::new("authorization.k8s.io/v1", "subjectaccessreviews");

    pub const LEASES: Self = Self::new("coordination.k8s.io/v1", "leases");
    pub const NETWORK_POLICIES: Self = Self::new("networking.k8s.io/v1", "networkpolicies");
    pub const SECRETS: Self = Self::new("v1", "secrets");
    pub const ADMISSION_POLICIES: Self =
        Self::new("admissionregistration.k8s.io/v1", "validatingadmissionpolicies");
    pub const ADMISSION_POLICY_BINDINGS: Self =
        Self::new("admissionregistration.k8s.io/v1", "validatingadmissionpolicybindings");
    pub const WEBHOOK_CONFIGURATIONS: [Self; 2] = [
        Self::new("admissionregistration.k8s.io/v1", "mutatingwebhookconfigurations"),
        Self::new("admissionregistration.k8s.io/v1", "validatingwebhookconfigurations"),
    ];

    const fn new(api_version: &'static str, plural: &'static str) -> Self {
        Self { api_version, plural }
    }

    pub fn of(kind: Kind) -> Self {
        Self::new(kind.api_version(), kind.plural())
    }

    /// With no namespace: in all of them, or of a kind that has none.
    pub fn path(self, namespace: Option<&str>, name: Option<&str>) -> Result<String, Error> {
        let namespace = namespace.map(segment).transpose()?.map(|name| format!("/namespaces/{name}"));
        let name = name.map(segment).transpose()?.map(|name| format!("/{name}"));
        let root = if self.api_version.contains('/') { "apis" } else { "api" };
        Ok(format!(
            "/{root}/{}{}/{}{}",
            self.api_version,
            namespace.unwrap_or_default(),
            self.plural,
            name.unwrap_or_default()
        ))
    }

    /// kube's builder of requests. It checks names loosely, so give it only those that have passed [`segment`].
    pub(super) fn requests(self, namespace: Option<&str>) -> Result<request::Request, Error> {
        self.path(namespace, None).map(request::Request::new)
    }
}

/// Names come from reviews, which anyone can forge: none may steer a call to another path.
pub(super) fn segment(name: &str) -> Result<&str, Error> {
    let is_name = name.len() <= 253
        && name.starts_with(|c: char| c.is_ascii_alphanumeric())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || "-.".contains(c));
    if is_name { Ok(name) } else { Err(Error::BadName) }
}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("not a valid object name")]
    BadName,
    #[error("{message}")]
    Refused { status: StatusCode, message: String },
    /// The parser's own words could quote the object.
    #[error("the API server's answer has an unexpected shape")]
    Unreadable,
    #[error("there are too many to list")]
    TooMany,
    #[error("the API server did not answer in time")]
    TimedOut,
    #[error("cannot reach the API server: {0}")]
    Unreachable(String),
}

impl Error {
    pub fn is(&self, expected: StatusCode) -> bool {
        matches!(self, Self::Refused { status, .. } if *status == expected)
    }

    /// Whether trying again may help.
    pub fn is_passing(&self) -> bool {
        match self {
            Self::TimedOut | Self::Unreachable(_) => true,
            Self::Refused { status, .. } => {
                status.is_server_error() || *status == StatusCode::TOO_MANY_REQUESTS
            }
            Self::BadName | Self::Unreadable | Self::TooMany => false,
        }
    }

    pub(super) fn unreachable(error: impl std::error::Error + Send + Sync + 'static) -> Self {
        Self::Unreachable(anyhow::Error::new(error).root_cause().to_string())
    }
}

/// Of all that goes into a request, only its names come from outside.
impl From<request::Error> for Error {
    fn from(_: request::Error) -> Self {
        Self::BadName
    }
}

/// Which objects to list.
#[derive(Clone, Copy)]
pub struct Query<'a> {
    pub namespace: Option<&'a str>,
    pub selector: Option<&'a Selector>,
    pub name: Option<&'a str>,
    pub page_size: usize,
    /// Stop after this many pages.
    pub pages: usize,
    pub metadata_only: bool,
}

impl<'a> Query<'a> {
    pub fn all(namespace: Option<&'a str>) -> Self {
        Self {
            namespace,
            selector: None,
            name: None,
            page_size: 500,
            pages: usize::MAX,
            metadata_only: false,
        }
    }

    /// Small enough for the request path.
    pub fn bounded(namespace: &'a str) -> Self {
        Self { page_size: 25, pages: 10, ..Self::all(Some(namespace)) }
    }

    pub fn selecting(self, selector: &'a Selector) -> Self {
        Self { selector: Some(selector), ..self }
    }

    /// The request for the first page, or for the one that a token stands for.
    fn page(self, resource: Resource, continue_token: Option<String>) -> Result<Request<Vec<u8>>, Error> {
        let mut params =
            ListParams { limit: self.page_size.try_into().ok(), continue_token, ..ListParams::default() };
        if let Some(selector) = self.selector {
            params = params.labels_from(&selector.clone().try_into().map_err(|_| Error::BadName)?);
        }
        if let Some(name) = self.name {
            params = params.fields(&format!("metadata.name={}", segment(name)?));
        }
        let requests = resource.requests(self.namespace)?;
        Ok(if self.metadata_only { requests.list_metadata(&params)? } else { requests.list(&params)? })
    }
}

pub struct Listed {
    /// When the list began, in seconds since 1970 by the API server's clock.
    pub at: i64,
}

type Reply = http::Response<Bytes>;

#[derive(Deserialize)]
#[serde(bound = "T: DeserializeOwned")]
struct Page<T> {
    #[serde(default)]
    metadata: Continuation,
    #[serde(default, deserialize_with = "null_as_default")]
    items: Vec<T>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Continuation {
    r#continue: String,
}

#[derive(Clone)]
pub struct Cluster {
    pub(super) client: kube::Client,
    /// What to tell a user whom the API server does not recognise.
    pub(super) login_advice: Option<&'static str>,
}

/// No single call may hang a command.
const CALL_TIMEOUT: Duration = Duration::from_secs(60);
/// As in client-go.
const MOST_RETRIES: usize = 10;
/// Of the pauses between one call's retries, taken together.
const LONGEST_WAIT: Duration = Duration::from_secs(60);

impl Cluster {
    /// The context's namespace, or the pod's.
    pub fn namespace(&self) -> &str {
        self.client.default_namespace()
    }

    pub async fn get<T: DeserializeOwned>(
        &self,
        resource: Resource,
        namespace: Option<&str>,
        name: &str,
    ) -> Result<Option<T>, Error> {
        match self.send(resource.requests(namespace)?.get(segment(name)?, &GetParams::default())?).await {
            Err(error) if error.is(StatusCode::NOT_FOUND) => Ok(None),
            answer => answer.map(Some),
        }
    }

    /// Hands each object to `take`, a page at a time, so that only what is kept stays in memory.
    pub async fn list<T: DeserializeOwned>(
        &self,
        resource: Resource,
        query: Query<'_>,
        mut take: impl FnMut(T),
    ) -> Result<Listed, Error> {
        let (mut next, mut at) = (Some(query.page(resource, None)?), None);
        for _ in 0..query.pages {
            let Some(request) = next.take() else { break };
            let mut reply = self.call(request).await?;
            if let Some(token) = renewed_token(&reply) {
                reply = self.call(query.page(resource, Some(token))?).await?;
            }
            let Page { metadata: Continuation { r#continue: token }, items } =
                self.answer::<Page<T>>(&reply)?;
            items.into_iter().for_each(&mut take);
            at = at.or_else(|| date(&reply));
            if !token.is_empty() {
                next = Some(query.page(resource, Some(token))?);
            }
        }
        // A part of a list must never pass for all of it.
        if next.is_some() {
            return Err(Error::TooMany);
        }
        Ok(Listed { at: at.unwrap_or_else(Timestamp::now).as_second() })
    }

    pub(super) async fn create<T: DeserializeOwned>(
        &self,
        resource: Resource,
        namespace: Option<&str>,
        object: &impl Serialize,
    ) -> Result<T, Error> {
        self.send(resource.requests(namespace)?.create(&PostParams::default(), to_json(object)?)?).await
    }

    pub(super) async fn send<T: DeserializeOwned>(&self, request: Request<Vec<u8>>) -> Result<T, Error> {
        self.answer(&self.call(request).await?)
    }

    /// Tries again while the API server is shedding load. A caller with less patience has a deadline of its own.
    pub(super) async fn call(&self, request: Request<Vec<u8>>) -> Result<Reply, Error> {
        let mut patience = LONGEST_WAIT;
        for _ in 0..MOST_RETRIES {
            let reply = self.call_once(request.clone()).await?;
            match pause_before_retry(&reply) {
                Some(pause) if pause <= patience => {
                    patience -= pause;
                    tokio::time::sleep(pause).await;
                }
                _ => return Ok(reply),
            }
        }
        self.call_once(request).await
    }

    pub(super) async fn call_once(&self, request: Request<Vec<u8>>) -> Result<Reply, Error> {
        let exchange = async {
            let (head, body) = self.client.send(request.map(Body::from)).await?.into_parts();
            Ok::<_, kube::Error>(Reply::from_parts(head, body.collect_bytes().await?))
        };
        let outcome = tokio::time::timeout(CALL_TIMEOUT, exchange).await;
        outcome.map_err(|_| Error::TimedOut)?.map_err(Error::unreachable)
    }

    /// The object in a reply, or the API server's refusal.
    pub(super) fn answer<T: DeserializeOwned>(&self, reply: &Reply) -> Result<T, Error> {
        let status = reply.status();
        if status.is_success() {
            return parse(reply.body());
        }
        let mut message =
            parse::<Status>(reply.body()).map_or_else(|_| status.to_string(), |body| body.message);
        if let (StatusCode::UNAUTHORIZED, Some(advice)) = (status, self.login_advice) {
            message = format!("{message}: {advice}");
        }
        Err(Error::Refused { status, message })
    }
}

fn pause_before_retry(reply: &Reply) -> Option<Duration> {
    let asked =
        reply.headers().get(header::RETRY_AFTER).and_then(|seconds| seconds.to_str().ok()?.parse().ok());
    match reply.status() {
        StatusCode::TOO_MANY_REQUESTS => Some(Duration::from_secs(asked.unwrap_or(1))),
        status if status.is_server_error() => asked.map(Duration::from_secs),
        _ => None,
    }
}

/// A list expires when etcd compacts the revision at which it began. The refusal brings a token that lists the rest
/// again at the newest revision, from after the last object served, so that none comes twice.
fn renewed_token(reply: &Reply) -> Option<String> {
    if reply.status() != StatusCode::GONE {
        return None;
    }
    parse::<Status>(reply.body()).ok()?.metadata?.continue_
}

fn date(reply: &Reply) -> Option<Timestamp> {
    DateTimeParser::new().parse_timestamp(reply.headers().get(header::DATE)?).ok()
}

pub(super) fn to_json(object: &impl Serialize) -> Result<Vec<u8>, Error> {
    serde_json::to_vec(object).map_err(|_| Error::Unreadable)
}

fn parse<T: DeserializeOwned>(body: &[u8]) -> Result<T, Error> {
    serde_json::from_slice(body).map_err(|_| Error::Unreadable)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_forged_name_reaches_no_other_path() {
        assert_eq!(Resource::PODS.path(Some("a"), Some("b.c")).unwrap(), "/api/v1/namespaces/a/pods/b.c");
        for name in ["", "..", "../secrets/x", "a?watch=1", "a%2Fb", "a b"] {
            assert!(matches!(Resource::PODS.path(Some("a"), Some(name)), Err(Error::BadName)), "{name}");
            for query in [Query::all(Some(name)), Query { name: Some(name), ..Query::all(None) }] {
                assert!(matches!(query.page(Resource::PODS, None), Err(Error::BadName)), "{name}");
            }
        }
    }
}
