import threading
from datetime import timedelta
from smtplib import SMTPServerDisconnected

import pytest
from django.db.models import F
from django.utils import timezone

from selection.simulation import simulate_crowd
from tasks_app.models import Notice, Task
from tasks_app.services import tasks
from tasks_app.services.base import mail
from tasks_app.services.results import notifications
from tests.support.web import TARGET, api_url, make_task, run_jobs
from tests.tasks_app.campaigns.builders import cover_now, send, task_at, teammate

SEND = "django.core.mail.backends.locmem.EmailBackend.send_messages"


def close(client, scope):
    assert client.patch(api_url(scope), {"closed": True}, format="json").status_code == 200


def test_full_coverage_is_told_once_to_owners_and_editors(campaign, volunteer, mailoutbox):
    for role in ("viewer", "editor"):
        teammate(campaign, role)
    task = task_at(campaign, title="Town\nhall", reference="007", angle_interval_deg=180)
    for shot in simulate_crowd(24, target=TARGET, flaws={}).shots:
        send(volunteer, campaign, shot.jpeg)
    run_jobs()
    tasks.rerun(task)
    run_jobs()
    mail.send_due()
    assert [each.to for each in mailoutbox] == [["editor@example.org"], ["owner@example.org"]]
    assert mailoutbox[0].subject == "Every side is covered: 007 Town hall"
    assert task.get_absolute_url() in mailoutbox[0].body


def test_closing_sends_one_mail_however_many_tasks(api, campaign, task, mailoutbox):
    task_at(campaign)
    task_at(campaign, 400)
    for scope in (campaign, campaign, task, task):
        close(api, scope)
    mail.send_due()
    assert [each.subject for each in mailoutbox] == ["Closed: Old town", "Closed: Tower"]
    assert "8 sides still missing" in mailoutbox[1].body


def test_an_end_that_passes_is_told_once(campaign, task, mailoutbox):
    def subjects():
        notifications.announce_ended_tasks()
        mail.send_due()
        return sorted(each.subject for each in mailoutbox)

    now, day = timezone.now(), timedelta(days=1)
    tasks.set_closed(task_at(campaign), True)
    Notice.objects.all().delete()
    task_at(campaign, 400), task_at(campaign, 800)
    Task.objects.update(created_at=now - 2 * day, ends_at=now + day)
    make_task(campaign.owner, title="Old photos wanted", ends_at=now - day)
    assert subjects() == []
    Task.objects.filter(ends_at__gt=now).update(ends_at=now - day)
    assert subjects() == subjects() == ["Time is up: Old town", "Time is up: Tower"]
    assert any("0 of 2 tasks covered." in each.body for each in mailoutbox)
    Task.objects.filter(pk=task.pk).update(ends_at=now)
    assert len(subjects()) == 3


def test_a_time_series_is_told_once_in_each_period(midweek, campaign, volunteer, mailoutbox):
    task = task_at(campaign, title="Dune", purpose="time-series", angle_interval_deg=360)
    cover_now(volunteer, task)
    for days_ago, told in [(0, 1), (7, 2)]:
        Task.objects.update(covered_at=F("covered_at") - timedelta(days=days_ago))
        tasks.rerun(task)
        run_jobs()
        mail.send_due()
        assert len(mailoutbox) == told
    assert mailoutbox[0].subject == "Every side is covered: Dune"


def test_whoever_left_the_team_hears_no_more_of_their_task(api, campaign, mailoutbox):
    teammate(campaign, "editor")
    membership = campaign.memberships.get()
    task = tasks.publish(owner=membership.user, campaign=campaign, title="Mill", lat=1, lon=2)
    membership.delete()
    close(api, task)
    mail.send_due()
    assert [each.to for each in mailoutbox] == [["owner@example.org"]]


def test_mail_waits_out_a_server_that_is_down(api, task, mailoutbox, monkeypatch):
    def refuse(*args):
        raise SMTPServerDisconnected

    with monkeypatch.context() as down:
        down.setattr(SEND, refuse)
        close(api, task)
        mail.send_due()
    mail.send_due()
    assert mailoutbox == []
    Notice.objects.update(due_at=timezone.now())
    mail.send_due()
    assert len(mailoutbox) == 1
    assert not Notice.objects.exists()


@pytest.mark.django_db(transaction=True)
def test_a_server_that_hangs_holds_up_nothing(api, task, monkeypatch):
    reached, answer, senders = threading.Event(), threading.Event(), []

    def hang(*args):
        senders.append(threading.current_thread())
        reached.set()
        return answer.wait(60)

    monkeypatch.setattr(SEND, hang)
    close(api, task)
    mail.send_in_background()
    assert reached.wait(60)
    mail.send_in_background()
    assert Notice.objects.count() == 1
    answer.set()
    senders[0].join()
    assert len(senders) == 1
    assert not Notice.objects.exists()
