from tasks_app.models.accounts import Invitation, SiteSettings
from tasks_app.models.basemap import Basemap
from tasks_app.models.campaign import Campaign, Membership
from tasks_app.models.finding import Assessment, EarlierForm, Finding, PhotoNote, Proposal
from tasks_app.models.guidance import KeepOutArea, SectorClaim, SectorReport
from tasks_app.models.job import Heartbeat, Job
from tasks_app.models.notice import Notice
from tasks_app.models.pending_file import PendingFile
from tasks_app.models.photo import Photo
from tasks_app.models.reconstruction import ModelPreview, ModelSet
from tasks_app.models.run import Handover, Run
from tasks_app.models.series import Change, Frame
from tasks_app.models.submission import Submission
from tasks_app.models.task import Task
from tasks_app.models.upload import Upload
from tasks_app.models.volunteer import Participation, Volunteer
from tasks_app.models.webhook import Delivery, Webhook

__all__ = [
    "Assessment",
    "Basemap",
    "Campaign",
    "Change",
    "Delivery",
    "EarlierForm",
    "Finding",
    "Frame",
    "Handover",
    "Heartbeat",
    "Invitation",
    "Job",
    "KeepOutArea",
    "Membership",
    "ModelPreview",
    "ModelSet",
    "Notice",
    "Participation",
    "PendingFile",
    "Photo",
    "PhotoNote",
    "Proposal",
    "Run",
    "SectorClaim",
    "SectorReport",
    "SiteSettings",
    "Submission",
    "Task",
    "Upload",
    "Volunteer",
    "Webhook",
]
