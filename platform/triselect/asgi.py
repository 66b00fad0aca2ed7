from triselect.body_limit import limit_body
from triselect.cut_uploads import keep_cut_uploads
from triselect.handler import PooledHandler
from triselect.startup import load_django

load_django()
application = keep_cut_uploads(limit_body(PooledHandler()))
