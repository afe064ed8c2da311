"""The inference worker's former name, until its callers have moved."""

from app.jobs.inference import InferenceWorker

Resident = InferenceWorker
