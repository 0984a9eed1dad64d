required_tools:
  - name: search_files
    provided_input_fields: { path: string, pattern: string }
    required_output_paths: { content: string }
  - name: read_text_file
    provided_input_fields:
      path: string
      tail: integer
    required_output_paths: { content: string }
    required_annotations: { readOnlyHint: true }
