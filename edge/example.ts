/** Two revisions of an imaginary server, and a workflow that the second one breaks. */

export const previous = `{
  "tools": [
    {
      "name": "search_issues",
      "description": "Find issues by text.",
      "inputSchema": {
        "type": "object",
        "properties": {
          "query": { "type": "string" },
          "state": { "enum": ["open", "closed"] },
          "limit": {
            "type": "integer",
            "minimum": 1,
            "maximum": 100
          }
        },
        "required": ["query"]
      },
      "outputSchema": {
        "type": "object",
        "properties": {
          "issues": {
            "type": "array",
            "items": {
              "type": "object",
              "properties": {
                "id": { "type": "integer" },
                "owner": { "type": "string" }
              },
              "required": ["id", "owner"]
            }
          }
        },
        "required": ["issues"]
      }
    },
    {
      "name": "add_comment",
      "description": "Comment on an issue.",
      "inputSchema": {
        "type": "object",
        "properties": {
          "id": { "type": "integer" },
          "body": { "type": "string" }
        },
        "required": ["id", "body"]
      }
    }
  ]
}
`;

const newTool = `,
    {
      "name": "labels.set",
      "description": "Replace the labels of an issue.",
      "inputSchema": {
        "type": "object",
        "properties": {
          "id": { "type": "integer" },
          "labels": { "type": "array" }
        },
        "required": ["id", "labels"]
      }
    }`;

export const snapshot = previous
  .replace('"maximum": 100', '"maximum": 50')
  .replace(
    '"owner": { "type": "string" }',
    '"owner": {\n                  "type": ["string", "null"]\n                }',
  )
  .replace(/(?=\n {2}\]\n\}\n$)/, newTool);

export const requirements = `{
  "required_tools": [
    {
      "name": "search_issues",
      "provided_input_fields": {
        "query": "string",
        "state": { "const": "open" },
        "limit": { "const": 100 }
      },
      "required_output_paths": {
        "issues[].id": "integer",
        "issues[].owner": "string"
      }
    },
    {
      "name": "add_comment",
      "provided_input_fields": {
        "id": "integer",
        "body": "string"
      }
    }
  ]
}
`;
