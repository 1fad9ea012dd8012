# A program that cannot elect. One replica under Recreate is admitted; scaling it up is refused.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: external-dns
spec:
  replicas: 1
  strategy: {type: Recreate}
  selector:
    matchLabels: {app: external-dns}
  template:
    metadata:
      labels: {app: external-dns}
    spec:
      containers:
        - name: manager
          image: registry.k8s.io/external-dns/external-dns:v0.21.0
          args:
            - --source=service
