required_tools:
  - name: search_tickets
    provided_input_fields:
      query: string
      status: { enum: [open, pending] }
    required_output_paths:
      tickets[].id: integer
      tickets[].subject: string
  - name: assign_ticket
    provided_input_fields: { id: integer, agent: string }
