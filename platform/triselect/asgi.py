from triselect.startup import load_django
from triselect.web.body_limit import limit_body
from triselect.web.cut_uploads import keep_cut_uploads
from triselect.web.handler import PooledHandler

load_django()
application = keep_cut_uploads(limit_body(PooledHandler()))
