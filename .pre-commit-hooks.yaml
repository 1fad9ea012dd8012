# Both hooks check the whole repository, as CI does: a verdict may depend on a file that the commit leaves alone.
- id: hustings
  name: hustings check
  description: Checks the leader election of Kubernetes controllers. pre-commit builds hustings with Rust.
  language: rust
  entry: hustings check .
  files: (\.(ya?ml|json|tpl)|(^|/)Kustomization)$
  pass_filenames: false

- id: hustings-system
  name: hustings check
  description: Checks the leader election of Kubernetes controllers, with the hustings on PATH.
  language: system
  entry: hustings check .
  files: (\.(ya?ml|json|tpl)|(^|/)Kustomization)$
  pass_filenames: false
