rules:
  present:
    params: {value: any}
    fail_when: missing(value)
    dimension: Completeness
  both_missing:
    params: {a: string, b: string}
    fail_when: missing(a) and missing(b)
    dimension: Completeness
    cost: 2.50
  in_range:
    params: {value: number, low: number, high: number}
    expect: between(value, low, high)
    dimension: Validity
