# Each lane tests whether `ticket` tells the rows apart, and numbers the rows only if it does not.
#
#   weir run intake --project examples/flows/weir.yml

tables:
  tickets: {path: tickets.csv}   # A follow-up repeats its ticket's number, and one row has none.
  returns: {path: returns.csv}   # Every row has its own number.

flows:
  intake:
    vars: {need_id: true}
    lanes:
      - name: generates
        steps:
          - {id: ticket_ids, use: validate_unique_id, table: tickets, column: ticket, set: {need_id: not is_unique}}
          - {id: keyed_tickets, use: generate_unique_id, table: tickets, when: need_id}
          - {id: save_tickets, use: write, table: keyed_tickets, path: out/tickets.csv}
          - {id: save_repeats, use: write, table: ticket_ids, path: out/repeats.csv}
      - name: skips
        steps:
          - {id: return_ids, use: validate_unique_id, table: returns, column: ticket, set: {need_id: not is_unique}}
          - {id: keyed_returns, use: generate_unique_id, table: returns, when: need_id}
          - {id: save_returns, use: write, table: keyed_returns, path: out/returns.csv}
