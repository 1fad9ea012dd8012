apiVersion: v1
kind: Namespace
metadata:
  name: hustings
  labels:
    pod-security.kubernetes.io/enforce: restricted
