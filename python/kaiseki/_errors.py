"""The package's exceptions. Each carries kaiseki's own message, which never quotes a document."""


class KaisekiError(RuntimeError):
    """kaiseki could not be started, or ended before it had answered."""


class PipelineError(KaisekiError):
    """The pipeline, or an option of one of its steps, has a mistake."""


class DocumentError(KaisekiError):
    """A layer was asked of a document that failed."""
