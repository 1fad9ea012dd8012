# Election written off beside the default RollingUpdate. hustings refuses it.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: widgets
spec:
  replicas: 1
  selector:
    matchLabels: {app: widgets}
  template:
    metadata:
      labels: {app: widgets}
    spec:
      containers:
        - name: manager
          image: example.com/widget-operator:1.4.0
          args:
            - --leader-elect=false
