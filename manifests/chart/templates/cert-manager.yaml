{{- if include "hustings.usesCertManager" . -}}
apiVersion: cert-manager.io/v1
kind: Issuer
metadata: {name: hustings-self-signed, namespace: {{ .Release.Namespace | quote }}}
spec:
  selfSigned: {}
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata: {name: hustings-ca, namespace: {{ .Release.Namespace | quote }}}
spec:
  isCA: true
  commonName: hustings CA
  secretName: hustings-ca
  duration: {{ .Values.certificates.caLifetime }}
  # With the same key, a renewed CA still vouches for the certificate that is being served.
  privateKey: {algorithm: ECDSA, rotationPolicy: Never}
  issuerRef: {name: hustings-self-signed}
---
apiVersion: cert-manager.io/v1
kind: Issuer
metadata: {name: hustings-ca, namespace: {{ .Release.Namespace | quote }}}
spec:
  ca: {secretName: hustings-ca}
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata: {name: hustings, namespace: {{ .Release.Namespace | quote }}}
spec:
  dnsNames: [hustings.{{ .Release.Namespace }}.svc]
  secretName: {{ include "hustings.secretName" . }}
  duration: {{ .Values.certificates.lifetime }}
  privateKey: {algorithm: ECDSA, rotationPolicy: Always}
  issuerRef: {name: hustings-ca}
{{- end }}
