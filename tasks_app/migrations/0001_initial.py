import datetime
import uuid

import django.core.validators
import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import tasks_app.models.accounts
import tasks_app.models.joinable


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Task",
            fields=[
                (
                    "id",
                    models.UUIDField(
                        default=uuid.uuid4, editable=False, primary_key=True, serialize=False
                    ),
                ),
                ("title", models.CharField(max_length=200)),
                ("description", models.TextField(blank=True, max_length=5000)),
                (
                    "licence",
                    models.CharField(
                        choices=[
                            ("CC-BY-4.0", "CC BY 4.0"),
                            ("CC-BY-SA-4.0", "CC BY-SA 4.0"),
                            ("CC0-1.0", "CC0 1.0"),
                            ("requester-only", "For the requester's use only"),
                        ],
                        default="CC-BY-4.0",
                        max_length=20,
                    ),
                ),
                (
                    "join_token",
                    models.CharField(
                        default=tasks_app.models.joinable.new_token,
                        editable=False,
                        max_length=40,
                        unique=True,
                    ),
                ),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("closed_at", models.DateTimeField(blank=True, null=True)),
                ("reference", models.CharField(blank=True, max_length=100)),
                (
                    "priority",
                    models.SmallIntegerField(
                        choices=[(0, "Low"), (1, "Normal"), (2, "High"), (3, "Urgent")], default=1
                    ),
                ),
                ("formats", models.JSONField(blank=True, default=list)),
                ("lat", models.FloatField(verbose_name="latitude")),
                ("lon", models.FloatField(verbose_name="longitude")),
                ("radius_m", models.FloatField(blank=True, null=True)),
                ("min_distance_m", models.FloatField(blank=True, null=True)),
                ("standoff_m", models.FloatField(blank=True, null=True)),
                ("starts_at", models.DateTimeField(blank=True, null=True)),
                ("ends_at", models.DateTimeField(blank=True, null=True)),
                ("angle_interval_deg", models.FloatField(default=45)),
                ("min_height_m", models.FloatField(blank=True, null=True)),
                ("max_height_m", models.FloatField(blank=True, null=True)),
                ("height_bands", models.PositiveSmallIntegerField(default=1)),
                ("min_resolution", models.PositiveIntegerField(blank=True, null=True)),
                ("budget", models.PositiveIntegerField(blank=True, null=True)),
                (
                    "method",
                    models.CharField(
                        choices=[
                            ("triselect", "triselect"),
                            ("paper", "paper"),
                            ("landmark-graph", "landmark-graph"),
                            ("ptree", "ptree"),
                            ("aspect", "aspect"),
                            ("photonet", "photonet"),
                            ("random", "random"),
                        ],
                        default="triselect",
                        max_length=20,
                    ),
                ),
                ("method_options", models.JSONField(blank=True, default=dict)),
                (
                    "purpose",
                    models.CharField(
                        choices=[
                            ("survey", "Survey"),
                            ("3d-model", "3D model"),
                            ("time-series", "Time series"),
                        ],
                        default="survey",
                        max_length=20,
                    ),
                ),
                (
                    "period",
                    models.CharField(
                        choices=[
                            ("hour", "Hour"),
                            ("day", "Day"),
                            ("week", "Week"),
                            ("month", "Month"),
                        ],
                        default="week",
                        max_length=10,
                    ),
                ),
                ("timezone", models.CharField(default="UTC", editable=False, max_length=64)),
                (
                    "originals",
                    models.CharField(
                        choices=[("all", "Every original"), ("selected", "Only the selected ones")],
                        default="all",
                        max_length=10,
                    ),
                ),
                (
                    "grace_hours",
                    models.PositiveIntegerField(
                        default=168, validators=[django.core.validators.MaxValueValidator(87600)]
                    ),
                ),
                ("is_public", models.BooleanField(default=False, verbose_name="public")),
                ("publish_photos", models.BooleanField(default=False)),
                (
                    "is_simulated",
                    models.BooleanField(default=False, editable=False, verbose_name="simulated"),
                ),
                (
                    "share_token",
                    models.CharField(editable=False, max_length=40, null=True, unique=True),
                ),
                ("covered_at", models.DateTimeField(editable=False, null=True)),
                ("announced_end", models.DateTimeField(editable=False, null=True)),
                ("revision", models.PositiveBigIntegerField(default=0, editable=False)),
                ("inputs_revision", models.PositiveBigIntegerField(default=0, editable=False)),
                ("settled_revision", models.PositiveBigIntegerField(default=0, editable=False)),
                ("wants_fresh_run", models.BooleanField(default=False, editable=False)),
                ("last_run_failed", models.BooleanField(default=False, editable=False)),
            ],
            options={
                "ordering": ["-created_at"],
            },
        ),
        migrations.CreateModel(
            name="Heartbeat",
            fields=[
                ("name", models.CharField(max_length=200, primary_key=True, serialize=False)),
                (
                    "role",
                    models.CharField(
                        choices=[("worker", "Worker"), ("scheduler", "Scheduler")], max_length=10
                    ),
                ),
                ("at", models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name="Notice",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("recipient", models.EmailField(max_length=254)),
                ("subject", models.TextField()),
                ("body", models.TextField()),
                ("attempts", models.PositiveSmallIntegerField(default=0)),
                ("due_at", models.DateTimeField(db_index=True, default=django.utils.timezone.now)),
            ],
        ),
        migrations.CreateModel(
            name="Run",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("running", "Running"),
                            ("finished", "Finished"),
                            ("failed", "Failed"),
                        ],
                        default="running",
                        max_length=10,
                    ),
                ),
                ("revision", models.PositiveBigIntegerField(default=0)),
                ("inputs_revision", models.PositiveBigIntegerField(default=0)),
                (
                    "is_fresh",
                    models.BooleanField(
                        default=False, help_text="Ignores the earlier picks.", verbose_name="fresh"
                    ),
                ),
                ("settings", models.JSONField(default=dict)),
                ("stages", models.JSONField(default=list)),
                ("counts", models.JSONField(default=dict)),
                ("picks", models.JSONField(default=list)),
                ("coverage", models.JSONField(default=list)),
                ("silhouette", models.JSONField(default=dict)),
                ("budget_curve", models.JSONField(default=list)),
                ("error", models.TextField(blank=True)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("finished_at", models.DateTimeField(null=True)),
            ],
            options={
                "ordering": ["-id"],
            },
        ),
        migrations.CreateModel(
            name="SiteSettings",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "open_signup",
                    models.BooleanField(
                        default=False,
                        help_text="Otherwise sign-up needs an invitation.",
                        verbose_name="anyone may sign up",
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "site settings",
            },
        ),
        migrations.CreateModel(
            name="Campaign",
            fields=[
                (
                    "id",
                    models.UUIDField(
                        default=uuid.uuid4, editable=False, primary_key=True, serialize=False
                    ),
                ),
                ("title", models.CharField(max_length=200)),
                ("description", models.TextField(blank=True, max_length=5000)),
                (
                    "licence",
                    models.CharField(
                        choices=[
                            ("CC-BY-4.0", "CC BY 4.0"),
                            ("CC-BY-SA-4.0", "CC BY-SA 4.0"),
                            ("CC0-1.0", "CC0 1.0"),
                            ("requester-only", "For the requester's use only"),
                        ],
                        default="CC-BY-4.0",
                        max_length=20,
                    ),
                ),
                (
                    "join_token",
                    models.CharField(
                        default=tasks_app.models.joinable.new_token,
                        editable=False,
                        max_length=40,
                        unique=True,
                    ),
                ),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("closed_at", models.DateTimeField(blank=True, null=True)),
                ("defaults", models.JSONField(blank=True, default=dict)),
                (
                    "owner",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="%(class)ss",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "ordering": ["-created_at"],
            },
        ),
        migrations.CreateModel(
            name="Handover",
            fields=[
                (
                    "task",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="tasks_app.task",
                    ),
                ),
                ("verdicts", models.JSONField()),
                ("viewpoints", models.JSONField(null=True)),
            ],
        ),
        migrations.AddField(
            model_name="task",
            name="campaign",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="tasks",
                to="tasks_app.campaign",
            ),
        ),
        migrations.AddField(
            model_name="task",
            name="owner",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="%(class)ss",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.CreateModel(
            name="Invitation",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "token",
                    models.CharField(
                        default=tasks_app.models.joinable.new_token,
                        editable=False,
                        max_length=40,
                        unique=True,
                    ),
                ),
                ("note", models.CharField(blank=True, help_text="Whom it is for.", max_length=200)),
                ("makes_admin", models.BooleanField(default=False)),
                (
                    "opens_signup",
                    models.BooleanField(default=True, help_text="Else it needs an account."),
                ),
                (
                    "role",
                    models.CharField(
                        choices=[("viewer", "Viewer"), ("editor", "Editor"), ("owner", "Owner")],
                        default="viewer",
                        max_length=10,
                    ),
                ),
                (
                    "expires_at",
                    models.DateTimeField(default=tasks_app.models.accounts.invitation_expiry),
                ),
                (
                    "campaign",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="invitations",
                        to="tasks_app.campaign",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Photo",
            fields=[
                (
                    "id",
                    models.UUIDField(
                        default=uuid.uuid4, editable=False, primary_key=True, serialize=False
                    ),
                ),
                (
                    "licence",
                    models.CharField(
                        choices=[
                            ("CC-BY-4.0", "CC BY 4.0"),
                            ("CC-BY-SA-4.0", "CC BY-SA 4.0"),
                            ("CC0-1.0", "CC0 1.0"),
                            ("requester-only", "For the requester's use only"),
                        ],
                        default="CC-BY-4.0",
                        max_length=20,
                    ),
                ),
                ("file", models.CharField(max_length=255, verbose_name="name")),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("changed_at", models.DateTimeField(auto_now=True)),
                ("from_file", models.JSONField(default=dict)),
                ("from_browser", models.JSONField(blank=True, default=dict)),
                ("typed", models.JSONField(blank=True, default=dict)),
                ("clock_shift", models.DurationField(default=datetime.timedelta)),
                ("format", models.CharField(blank=True, max_length=10)),
                ("width_px", models.PositiveIntegerField(null=True)),
                ("height_px", models.PositiveIntegerField(null=True)),
                ("taken_at", models.DateTimeField(null=True)),
                ("utc_offset", models.DurationField(default=datetime.timedelta)),
                ("lat", models.FloatField(null=True)),
                ("lon", models.FloatField(null=True)),
                ("accuracy_m", models.FloatField(null=True)),
                ("altitude_m", models.FloatField(null=True)),
                ("height_m", models.FloatField(null=True)),
                ("heading_deg", models.FloatField(null=True)),
                ("pitch_deg", models.FloatField(null=True)),
                ("fov_deg", models.FloatField(null=True)),
                ("sources", models.JSONField(default=dict)),
                ("error", models.TextField(blank=True)),
                ("original", models.FileField(blank=True, max_length=200, upload_to="")),
                ("sha256", models.CharField(blank=True, max_length=64)),
                ("size_bytes", models.PositiveBigIntegerField(default=0)),
                ("preview", models.FileField(blank=True, max_length=200, upload_to="")),
                ("preview_sha256", models.CharField(blank=True, max_length=64)),
                ("preview_mismatch", models.BooleanField(default=False)),
                (
                    "is_ready",
                    models.BooleanField(
                        default=False, help_text="A worker has decoded it.", verbose_name="ready"
                    ),
                ),
                (
                    "decision",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("pin", "Pin"),
                            ("exclude", "Exclude"),
                            ("accept", "Accept"),
                            ("confirm", "Confirm"),
                        ],
                        max_length=10,
                    ),
                ),
                (
                    "is_assigned",
                    models.BooleanField(
                        default=False,
                        help_text="An editor chose its task.",
                        verbose_name="assigned",
                    ),
                ),
                ("is_reference", models.BooleanField(default=False, verbose_name="reference")),
                (
                    "is_approved",
                    models.BooleanField(default=False, verbose_name="approved for sharing"),
                ),
                ("is_hidden", models.BooleanField(default=False, verbose_name="hidden")),
                (
                    "outcome",
                    models.CharField(
                        choices=[
                            ("selected", "Selected"),
                            ("redundant", "Redundant"),
                            ("over_budget", "Over budget"),
                            ("off_topic", "Off topic"),
                            ("low_quality", "Low quality"),
                            ("rejected", "Rejected"),
                            ("needs_review", "Needs review"),
                            ("unreadable", "Unreadable"),
                            ("pending", "Pending"),
                        ],
                        default="pending",
                        max_length=15,
                    ),
                ),
                ("reason", models.TextField(blank=True)),
                ("rank", models.PositiveIntegerField(null=True)),
                ("cluster", models.PositiveSmallIntegerField(null=True)),
                ("sector", models.PositiveSmallIntegerField(null=True)),
                ("band", models.PositiveSmallIntegerField(default=0)),
                ("faces_target", models.BooleanField(default=True)),
                ("unverified", models.BooleanField(default=False)),
                ("replaced_by", models.UUIDField(null=True)),
                ("placed_by", models.UUIDField(null=True)),
                ("period", models.CharField(blank=True, max_length=32)),
                (
                    "campaign",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="photos",
                        to="tasks_app.campaign",
                    ),
                ),
                (
                    "task",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="photos",
                        to="tasks_app.task",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="task",
            name="current_run",
            field=models.OneToOneField(
                editable=False,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="tasks_app.run",
            ),
        ),
        migrations.AddField(
            model_name="run",
            name="task",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="runs",
                to="tasks_app.task",
            ),
        ),
        migrations.CreateModel(
            name="Job",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("prepare", "Prepare"),
                            ("prefilter", "Prefilter"),
                            ("viewpoints", "Viewpoints"),
                            ("visual", "Visual"),
                            ("match", "Match"),
                            ("erase", "Erase"),
                        ],
                        max_length=12,
                    ),
                ),
                ("payload", models.JSONField(default=dict)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "turn",
                    models.PositiveBigIntegerField(
                        default=0, help_text="Photos go by turns; 0 goes first."
                    ),
                ),
                (
                    "free_at",
                    models.DateTimeField(
                        default=django.utils.timezone.now, help_text="When its lease or pause ends."
                    ),
                ),
                ("lease", models.UUIDField(db_index=True, null=True)),
                ("attempts", models.PositiveSmallIntegerField(default=0)),
                ("has_failed", models.BooleanField(default=False, verbose_name="failed")),
                ("error", models.TextField(blank=True)),
                (
                    "task",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="jobs",
                        to="tasks_app.task",
                    ),
                ),
                (
                    "photo",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="jobs",
                        to="tasks_app.photo",
                    ),
                ),
                (
                    "run",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="jobs",
                        to="tasks_app.run",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Volunteer",
            fields=[
                (
                    "id",
                    models.UUIDField(
                        default=uuid.uuid4, editable=False, primary_key=True, serialize=False
                    ),
                ),
                (
                    "key_hash",
                    models.CharField(editable=False, max_length=64, null=True, unique=True),
                ),
                (
                    "nickname",
                    models.CharField(
                        blank=True, help_text="The credit on their photos.", max_length=60
                    ),
                ),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "user",
                    models.OneToOneField(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="volunteer",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Upload",
            fields=[
                (
                    "id",
                    models.UUIDField(
                        default=uuid.uuid4, editable=False, primary_key=True, serialize=False
                    ),
                ),
                ("metadata", models.JSONField(default=dict)),
                ("length", models.PositiveBigIntegerField()),
                ("offset", models.PositiveBigIntegerField(default=0)),
                ("parts", models.JSONField(default=list)),
                ("photo_id", models.UUIDField(null=True)),
                ("expires_at", models.DateTimeField(db_index=True)),
                (
                    "campaign",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="uploads",
                        to="tasks_app.campaign",
                    ),
                ),
                (
                    "task",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="uploads",
                        to="tasks_app.task",
                    ),
                ),
                (
                    "volunteer",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="uploads",
                        to="tasks_app.volunteer",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="SectorReport",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("bearing_deg", models.FloatField()),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "task",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="reports",
                        to="tasks_app.task",
                    ),
                ),
                (
                    "volunteer",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="reports",
                        to="tasks_app.volunteer",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="SectorClaim",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("sector", models.PositiveSmallIntegerField()),
                ("expires_at", models.DateTimeField()),
                (
                    "task",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="claims",
                        to="tasks_app.task",
                    ),
                ),
                (
                    "volunteer",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="claim",
                        to="tasks_app.volunteer",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="photo",
            name="volunteer",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="photos",
                to="tasks_app.volunteer",
            ),
        ),
        migrations.CreateModel(
            name="Participation",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("joined_at", models.DateTimeField(auto_now_add=True)),
                ("agreed_licence", models.CharField(blank=True, max_length=20)),
                ("is_blocked", models.BooleanField(default=False, verbose_name="blocked")),
                (
                    "campaign",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="participations",
                        to="tasks_app.campaign",
                    ),
                ),
                (
                    "task",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="participations",
                        to="tasks_app.task",
                    ),
                ),
                (
                    "volunteer",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="participations",
                        to="tasks_app.volunteer",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Membership",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "role",
                    models.CharField(
                        choices=[("viewer", "Viewer"), ("editor", "Editor"), ("owner", "Owner")],
                        max_length=10,
                    ),
                ),
                (
                    "campaign",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="memberships",
                        to="tasks_app.campaign",
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="memberships",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("campaign", "user"), name="one_role_each")
                ],
            },
        ),
        migrations.AddConstraint(
            model_name="task",
            constraint=models.UniqueConstraint(
                condition=models.Q(("reference", ""), _negated=True),
                fields=("campaign", "reference"),
                name="one_task_per_reference",
                violation_error_message="This campaign already has a task with that reference.",
            ),
        ),
        migrations.AddConstraint(
            model_name="run",
            constraint=models.UniqueConstraint(
                condition=models.Q(("state", "running")), fields=("task",), name="one_run_at_a_time"
            ),
        ),
        migrations.AddIndex(
            model_name="job",
            index=models.Index(fields=["turn", "id"], name="tasks_app_j_turn_9de008_idx"),
        ),
        migrations.AddIndex(
            model_name="job",
            index=models.Index(fields=["kind", "turn", "id"], name="tasks_app_j_kind_0dbf06_idx"),
        ),
        migrations.AddIndex(
            model_name="job",
            index=models.Index(
                fields=["task", "kind", "turn"], name="tasks_app_j_task_id_34fc32_idx"
            ),
        ),
        migrations.AddIndex(
            model_name="photo",
            index=models.Index(fields=["created_at"], name="tasks_app_p_created_e1729d_idx"),
        ),
        migrations.AddIndex(
            model_name="photo",
            index=models.Index(
                fields=["task", "created_at"], name="tasks_app_p_task_id_10ad29_idx"
            ),
        ),
        migrations.AddIndex(
            model_name="photo",
            index=models.Index(
                fields=["task", "changed_at"], name="tasks_app_p_task_id_f1d7df_idx"
            ),
        ),
        migrations.AddIndex(
            model_name="photo",
            index=models.Index(fields=["task", "outcome"], name="tasks_app_p_task_id_f351b5_idx"),
        ),
        migrations.AddIndex(
            model_name="photo",
            index=models.Index(
                fields=["task", "volunteer", "size_bytes"], name="tasks_app_p_task_id_cf5381_idx"
            ),
        ),
        migrations.AddIndex(
            model_name="photo",
            index=models.Index(
                fields=["campaign", "volunteer", "size_bytes"],
                name="tasks_app_p_campaig_8a2118_idx",
            ),
        ),
        migrations.AddConstraint(
            model_name="photo",
            constraint=models.UniqueConstraint(
                condition=models.Q(("sha256", ""), _negated=True),
                fields=("task", "sha256"),
                name="once_per_task",
            ),
        ),
        migrations.AddConstraint(
            model_name="photo",
            constraint=models.UniqueConstraint(
                condition=models.Q(("sha256", ""), _negated=True),
                fields=("campaign", "sha256"),
                name="once_per_campaign",
            ),
        ),
        migrations.AddConstraint(
            model_name="participation",
            constraint=models.UniqueConstraint(
                fields=("volunteer", "task"), name="joins_task_once"
            ),
        ),
        migrations.AddConstraint(
            model_name="participation",
            constraint=models.UniqueConstraint(
                fields=("volunteer", "campaign"), name="joins_campaign_once"
            ),
        ),
    ]
