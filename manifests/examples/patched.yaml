# One replica that elects, with timings that an 8 s outage can beat. hustings raises them.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: gpu-operator
spec:
  replicas: 1
  selector:
    matchLabels: {app: gpu-operator}
  template:
    metadata:
      labels: {app: gpu-operator}
    spec:
      containers:
        - name: manager
          image: nvcr.io/nvidia/gpu-operator:v25.3.0
          command: [gpu-operator]
          args:
            - --leader-elect
