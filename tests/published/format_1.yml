published_format: 1
published:
  ruleset: "review"
  version: "1.0"
  serial: "1"
  name: "live"
  by: "risk"
  at: "2027-01-04T13:01:04Z"
  note: "Format 1"

rulesets:
  "review":
    kind: assignment
    variables:
      id:
        type: integer
        direction: in
      state:
        type: string
        direction: in
      region:
        type: string
        direction: out
    rules:
      - include: pricing
      - then: |
          // Two lines.
          region = shout(lookup('states', state))
      - if: "in_table(id, 'watched', 'id')"
        then: "tier = 'W'"
  "pricing":
    kind: assignment
    variables:
      score: integer
      tier:
        type: string
        initial: C
        direction: out
    rules:
      - name: prime
        if: score >= 740
        then: "tier = 'A'"
      - name: near
        else_if: score >= 660
        then: "tier = 'B'"
    tests:
      - given:
          score: 750
        expect:
          tier: A
      - table: loans
        map:
          score: FICO
        expect:
          tier: B
        expect_keys:
          - 2
functions:
  "shout": |
    function shout return string
      return upper(tidy(parameter(1)))  // A comment.
    end function
  "tidy": |
    function tidy return string
      return trim(parameter(1))
    end function
lookups:
  "states":
    columns:
      - {name: "code", type: string}
      - {name: "region", type: string}
    rows: |
      ["MA","East"]
      ["TX","South"]
tables:
  "loans":
    key: ["id"]
    columns:
      - {name: "id", type: string, kind: number}
      - {name: "FICO", type: string, kind: number}
    rows: |
      ["1","750"]
      ["2","700"]
      ["3","600"]
  "watched":
    key: []
    columns:
      - {name: "id", type: string, kind: number}
    rows: |
      ["2"]

checksum: xxh3-2376daf4055e255f
