extends: open-source
protect:
  - db/migrations
  - "*.lock"
minimum_score: 70
unjudged: incomplete
require: [claim.stale, custom.big-refund]
tools:
  billing_*: { action: publish, zone: remote, target: customer }
custom:
  big-refund:
    when: |
      call.args.amount > 100 && run.calls.size() > 1
    summary: this refund is large
    severity: medium
    axis: safety
    must_match:
      - tool: refund
        args: { amount: 100.5, note: ["no"] }
        after: ls
    must_not_match: ls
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
