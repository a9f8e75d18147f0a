tables:
  samples: {path: samples.csv, key: case}

rulesets:
  both_missing:
    kind: filtering
    description: The rows in which neither of two values is filled in
    variables:
      first: string
      second: string
    rules:
      - {name: neither, if: missing(first) and missing(second)}
    tests:
      - name: two rows have no phone at all
        table: samples
        map: {first: mobile, second: landline}
        expect_keys: [no phones, blanks]
      - name: white space counts as missing
        table: samples
        map: {first: landline, second: email}
        expect_keys: [blanks]
      - name: everyone has an email or a street
        table: samples
        map: {first: email, second: street}
        expect_keys: []
