"""These classes have moved to `scmamp.bridge._mirrors._designs`."""

from scmamp.bridge._mirrors._designs import BlockedMirror, DesignMirror, Inputs, SamplesMirror

__all__ = ["BlockedMirror", "DesignMirror", "Inputs", "SamplesMirror"]
