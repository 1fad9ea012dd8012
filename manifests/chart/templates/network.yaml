apiVersion: v1
kind: Service
metadata: {{- include "hustings.metadata" . | nindent 2 }}
spec:
  selector: {{- include "hustings.labels" . | nindent 4 }}
  ports:
    - {name: admission, port: {{ .Values.port }}, targetPort: admission}
    - {name: admin, port: {{ .Values.adminPort }}, targetPort: admin}
{{- with .Values.networkPolicy }}
{{- if .enabled }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {{- include "hustings.metadata" $ | nindent 2 }}
spec:
  podSelector:
    matchLabels: {{- include "hustings.labels" $ | nindent 6 }}
  policyTypes: [Ingress]
  ingress:
    {{- range $port, $peers := dict "admission" .admissionFrom "admin" .adminFrom }}
    - ports: [{port: {{ $port }}, protocol: TCP}]
      {{- with $peers }}
      from: {{ toJson . }}
      {{- end }}
    {{- end }}
{{- end }}
{{- end }}
