# Both hooks check the whole repository, on every commit: a verdict may depend on a file that the commit deletes or leaves alone.
- id: hustings
  name: hustings check
  description: Checks the leader election of Kubernetes controllers. pre-commit builds hustings with Rust.
  language: rust
  entry: hustings check .
  always_run: true
  pass_filenames: false

- id: hustings-system
  name: hustings check
  description: Checks the leader election of Kubernetes controllers, with the hustings on PATH.
  language: system
  entry: hustings check .
  always_run: true
  pass_filenames: false
