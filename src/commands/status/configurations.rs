//! Checks the webhook configurations, and the admission policy that guards a switch while the webhook is down.

use k8s_openapi::api::admissionregistration::v1::ValidatingAdmissionPolicyBinding;
use serde::de::IgnoredAny;

use super::health::{Finding, Origin};
use crate::{
    cluster::{Cluster, Resource},
    commands::installation::{Gap, Installation},
    engine::text::counted,
};

pub fn webhooks(installation: &Installation, origin: &Origin) -> Finding {
    let name = &installation.name;
    let (Some(mutating), Some(validating)) = (&installation.mutating, &installation.validating) else {
        let (kind, loss) = if installation.mutating.is_none() {
            ("Mutating", "patched")
        } else {
            ("Validating", "denied or warned of")
        };
        return origin.lost(format!("the {kind}WebhookConfiguration {name} is gone, so nothing is {loss}"));
    };
    let workloads = ["deployments", "statefulsets"];
    let scales = ["deployments/scale", "statefulsets/scale"];
    for (kind, registration, resources) in [
        ("mutating", mutating, workloads),
        ("validating", validating, workloads),
        ("validating", validating, scales),
    ] {
        let is_taken = |resource| registration.webhooks.iter().any(|webhook| webhook.takes(resource));
        if let Some(resource) = resources.into_iter().find(|resource| !is_taken(resource)) {
            return origin.lost(format!("no {kind} webhook takes {resource}"));
        }
    }
    let target = match installation.service() {
        Some(service) => format!("Service {}/{}", service.namespace, service.name),
        None => "a URL".into(),
    };
    let count = installation.webhooks().count();
    let failing = match installation.webhooks().filter(|webhook| webhook.failure_policy == "Fail").count() {
        0 => "fail open".into(),
        closed if closed == count => "fail closed".into(),
        closed => format!("{closed} of them fail closed"),
    };
    Finding::ok(format!("{} call {target}, and {failing}", counted(count, "webhook")))
}

pub async fn guard(cluster: &Cluster, installation: &Installation, origin: &Origin) -> Finding {
    let name = &installation.name;
    let (policy, binding) = tokio::join!(
        cluster.get::<IgnoredAny>(Resource::ADMISSION_POLICIES, None, name),
        cluster.get::<ValidatingAdmissionPolicyBinding>(Resource::ADMISSION_POLICY_BINDINGS, None, name),
    );
    let unread = |resource: Resource, error| origin.gap(&Gap::of(format!("get {}", resource.plural), &error));
    let denies = |binding: ValidatingAdmissionPolicyBinding| {
        binding.spec.is_some_and(|spec| {
            spec.policy_name.as_ref() == Some(name)
                && spec.validation_actions.iter().flatten().any(|action| action == "Deny")
        })
    };
    match (policy, binding.map(|binding| binding.map(denies))) {
        (Err(error), _) => unread(Resource::ADMISSION_POLICIES, error),
        (_, Err(error)) => unread(Resource::ADMISSION_POLICY_BINDINGS, error),
        (Ok(Some(_)), Ok(Some(true))) => {
            Finding::ok(format!("the ValidatingAdmissionPolicy {name} is bound"))
        }
        (Ok(Some(_)), Ok(_)) => {
            origin.lost(format!("no binding makes the ValidatingAdmissionPolicy {name} deny"))
        }
        (Ok(None), Ok(Some(_))) => origin.lost(format!("the ValidatingAdmissionPolicy {name} is gone")),
        (Ok(None), Ok(None)) => Finding::warning(
            "there is no guard policy, so while hustings is down an apply can turn election off again",
            "The chart's value switchGuard.enabled adds it.",
        ),
    }
}
