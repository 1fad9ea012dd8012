apiVersion: v1
kind: ConfigMap
metadata: {{- include "hustings.metadata" . | nindent 2 }}
data:
  policy.yaml: |
    {{- merge (dict "formatVersion" 1) (.Values.policy | default dict) | toYaml | nindent 4 }}
  {{- with .Values.clientCA }}
  client-ca.crt: {{ quote . }}
  {{- end }}
