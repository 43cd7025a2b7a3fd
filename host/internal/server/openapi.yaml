openapi: 3.1.0
info:
  title: kaiseki
  summary: Japanese text in; layers of spans out
  license: {name: Apache-2.0, identifier: Apache-2.0}
servers: [{url: /}]
security: [{}, {token: []}]
paths:
  /v1/pipelines:
    get:
      operationId: listPipelines
      summary: List the pipelines that are served
      responses:
        "200":
          description: The pipelines
          content:
            application/json:
              schema: {type: array, items: {$ref: "#/components/schemas/Pipeline"}}
        "401": {$ref: "#/components/responses/NoToken"}
        "403": {$ref: "#/components/responses/Foreign"}
  /v1/pipelines/{name}:
    post:
      operationId: annotate
      summary: Analyse one document or an array of them
      description: The reply has the body's shape, and each document is what `kaiseki run` writes for it.
      parameters:
        - {name: name, in: path, required: true, schema: {type: string}, example: full}
      requestBody:
        required: true
        description: UTF-8, at most 32 MiB
        content:
          application/json:
            schema: {$ref: "#/components/schemas/Documents"}
            example: {text: 太郎は本を読んで寝た。}
      responses:
        "200":
          description: The results. In an array, a document that failed stands in its place, with an `error` and no new layers.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Documents"}
        "400": {$ref: "#/components/responses/Error", description: "The body is not a document or an array, or the address has a query"}
        "401": {$ref: "#/components/responses/NoToken"}
        "403": {$ref: "#/components/responses/Foreign"}
        "404": {$ref: "#/components/responses/Error", description: No pipeline of that name is served}
        "408": {$ref: "#/components/responses/Error", description: The body arrived too slowly}
        "413": {$ref: "#/components/responses/Error", description: "The body is over 32 MiB, or a single document's text over 8 MiB"}
        "415": {$ref: "#/components/responses/Error", description: The body is compressed}
        "422":
          description: The single document failed, and comes back with an `error`
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Document"}
        "429": {$ref: "#/components/responses/Later", description: The server is busy}
        "503": {$ref: "#/components/responses/Later", description: A plugin cannot be restarted}
  /healthz:
    get:
      operationId: health
      summary: Send a sentence through every pipeline
      description: Needs no token, but lists the pipelines only to a caller that may use them.
      responses:
        "200":
          description: Every plugin answered
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Health"}
        "403": {$ref: "#/components/responses/Foreign"}
        "503":
          description: Some plugin failed, or did not answer within 3 seconds
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Health"}
components:
  securitySchemes:
    token: {type: http, scheme: bearer, description: Needed if the server was started with one}
  responses:
    Error:
      description: A refusal
      content: &error
        application/json:
          schema: {$ref: "#/components/schemas/Error"}
    NoToken: {description: The token is missing or wrong, content: *error}
    Foreign: {description: The Host or Origin header is foreign, content: *error}
    Later:
      description: Try again later
      headers:
        Retry-After: {description: Seconds to wait, schema: {type: integer}}
      content: *error
  schemas:
    Error:
      type: object
      required: [error]
      properties:
        error: {type: string, description: What is wrong and how to mend it. It never quotes a document.}
    Documents:
      oneOf:
        - $ref: "#/components/schemas/Document"
        - {type: array, items: {$ref: "#/components/schemas/Document"}}
    Document:
      type: object
      description: A text and its layers. A list of spans under any other key is a layer, and any other value comes back as it went.
      anyOf: [{required: [text]}, {required: [error]}]
      properties:
        id: {type: string, description: "By default the document's place in the body, from 1"}
        text: {type: string}
        meta: {type: object, description: Comes back untouched}
        error: {type: string, description: Why the document failed}
      additionalProperties:
        anyOf:
          - {type: array, items: {$ref: "#/components/schemas/Span"}, description: "A layer. GET /v1/pipelines describes those that each pipeline makes."}
          - {description: Any other value}
    Span:
      type: object
      description: Offsets count code points, unless the server was started with --offsets. Any other key is an attribute.
      required: [start, end]
      properties:
        start: {type: integer, minimum: 0}
        end: {type: integer, minimum: 0}
        text: {type: string}
        links: {type: array, items: {$ref: "#/components/schemas/Link"}}
      additionalProperties:
        oneOf: [{type: string}, {type: number}, {type: boolean}, {type: array, items: {type: string}}]
    Link:
      type: object
      required: [role, start, end]
      properties:
        role: {type: string}
        start: {type: integer, minimum: 0}
        end: {type: integer, minimum: 0}
        text: {type: string}
        score: {type: number}
    Pipeline:
      type: object
      required: [name, description, plugins, layers, files, offsets, examples, specs]
      properties:
        name: {type: string}
        description: {type: string}
        plugins: {type: array, items: {type: string}}
        layers: {type: array, items: {type: string}, description: The layers that it makes}
        files: {type: array, items: {type: string}, description: "The dictionaries and other files that its options name, without their folders"}
        offsets: {enum: [codepoints, utf16, bytes], description: What the offsets of requests and replies count}
        examples: {type: array, items: {type: string}, description: Texts that show what it does}
        specs: {type: array, items: {$ref: "#/components/schemas/LayerSpec"}, description: One for each of `layers`}
    LayerSpec:
      type: object
      required: [name, attributes, roles, schema]
      properties:
        name: {type: string}
        standard: {type: string, description: "The conventions of its spans and tags, such as juman"}
        attributes:
          type: array
          items:
            type: object
            required: [name, type]
            properties:
              name: {type: string}
              type: {enum: [string, number, bool, list]}
        roles: {type: array, items: {type: string}, description: The roles that its links may have}
        schema: {type: object, description: "What the layer means, as the Go type sdk.Schema has it: its kind, its label, its values, how it is counted, and its titles"}
    Health:
      type: object
      required: [status]
      properties:
        status: &status {enum: [ok, down]}
        error: {type: string}
        pipelines:
          type: array
          items:
            type: object
            required: [name, status]
            properties:
              name: {type: string}
              status: *status
              error: {type: string}
              steps:
                type: array
                items:
                  type: object
                  properties:
                    name: {type: string}
                    pid: {type: integer}
