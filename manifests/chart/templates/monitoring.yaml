{{- if .Values.serviceMonitor.enabled }}
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: hustings
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "hustings.labelsWith" .Values.serviceMonitor.labels | nindent 4 }}
spec:
  selector:
    matchLabels: {{- include "hustings.labels" . | nindent 6 }}
  endpoints:
    - {port: admin, interval: {{ .Values.serviceMonitor.interval }}}
{{- end }}
{{- if .Values.alerts.enabled }}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: hustings
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "hustings.labelsWith" .Values.alerts.labels | nindent 4 }}
spec:
  groups:
    - name: hustings
      rules:
        - alert: HustingsDown
          expr: absent(hustings_certificate_expiry_timestamp_seconds > time())
          for: 5m
          labels: {severity: {{ ternary "critical" "warning" .Values.failClosed }}}
          annotations: {summary: No hustings pod can serve.}
        - alert: HustingsCertificateNotRenewed
          expr: 0 < hustings_certificate_expiry_timestamp_seconds < time() + {{ div (include "hustings.seconds" .Values.certificates.lifetime) 4 }}
          for: 1h
          labels: {severity: warning}
          annotations: {summary: The serving certificate is past three quarters of its life.}
        - alert: HustingsCertificateErrors
          expr: increase(hustings_certificate_errors_total[30m]) > 0
          for: 15m
          labels: {severity: warning}
          annotations: {summary: A certificate could not be loaded or renewed. The pod's log has the cause.}
        - alert: HustingsLookupsFailing
          expr: sum by (fact, cause) (increase(hustings_failed_lookups_total[10m])) > 0
          for: 20m
          labels: {severity: warning}
          annotations: {summary: Workloads are being judged without facts that the rules asked for.}
        {{- if .Values.audit.enabled }}
        - alert: HustingsAuditFailing
          expr: increase(hustings_audit_errors_total[1h]) > 1
          labels: {severity: warning}
          annotations: {summary: The periodic audit fails or cannot see everything. The pod's log has the cause.}
        - alert: HustingsAuditErrorsFound
          expr: max by (rule) (hustings_audit_findings{severity="error"}) > 0
          for: 30m
          labels: {severity: warning}
          annotations: {summary: "A running controller is unsafe. `hustings audit -A` names it."}
        {{- end }}
        - alert: HustingsDecisionsNotLogged
          expr: increase(hustings_dropped_log_lines_total[10m]) > 0
          labels: {severity: warning}
          annotations: {summary: The decision log is not being read.}
{{- end }}
