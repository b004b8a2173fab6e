"""Say where links really go, and which of them pretend to go elsewhere."""

from linksift.auditing.auditor import Auditor, audit
from linksift.auditing.finding import Code, Finding, Severity

__all__ = ["Auditor", "Code", "Finding", "Severity", "audit"]
