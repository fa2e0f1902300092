repo:
  namespace: krill
  api: v2.0
