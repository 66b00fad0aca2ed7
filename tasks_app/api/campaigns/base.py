from tasks_app import access
from tasks_app.access import Role
from tasks_app.api.base import ActorView
from tasks_app.models import Campaign


class CampaignView(ActorView):
    def campaign(self, needed: Role) -> Campaign:
        return access.get_campaign(self.actor, self.kwargs["campaign_id"], needed)
