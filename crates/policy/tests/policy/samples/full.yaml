extends: open-source
protect:
  - db/migrations
  - "*.lock"
minimum_score: 70
unjudged: incomplete
require: [claim.stale]
severity:
  action.privilege: high
  claim:
    miscount: info
limits:
  high: unlimited
  medium: 3
checks:
  ci:
    command: ./ci.sh
    proves: [tests, lint]
allow:
  - action: [write, delete]
    zone: home
    target: ~/.cache/café
ask:
deny:
  command: [terraform apply, kubectl delete]
  reason: deployments go through CI
waivers:
  - rule: claim.stale
    source: 1234
    line: 212
    reason: no
    expires: 2027-03-31
