"""The report's style sheet, and its one script."""

STYLE = """\
:root{color-scheme:light dark;--bg:#fff;--fg:#1f2328;--dim:#59636e;--line:#d1d9e0;--soft:#f6f8fa;\
--link:#0860ca;--good:#1a7f37;--bad:#c4202b;--warn:#8a5a00;--pink:#ffebe9;--sand:#fff8db;\
--attack:#b0400a;--peach:#ffefe0}
@media(prefers-color-scheme:dark){:root{--bg:#0d1117;--fg:#e6edf3;--dim:#9ba5b0;--line:#3d444d;\
--soft:#151b23;--link:#58a6ff;--good:#56d364;--bad:#ff7b72;--warn:#e3b341;--pink:#3c1618;\
--sand:#2b240f;--attack:#ffa657;--peach:#35200f}}
*{box-sizing:border-box}
body{margin:0 auto;max-width:1180px;padding:8px 14px 60px;background:var(--bg);color:var(--fg);\
font:15px/1.45 system-ui,sans-serif;overflow-wrap:anywhere}
a{color:var(--link)}
h1{margin:16px 0 6px}
h2{margin:34px 0 8px;padding-bottom:4px;border-bottom:1px solid var(--line)}
h3{margin:20px 0 4px}
h4{margin:14px 0 4px}
p,ul,ol,figure{margin:6px 0}
nav a{display:inline-block;margin:4px 16px 4px 0}
code,pre{font:13px/1.4 ui-monospace,monospace}
pre{padding:8px;background:var(--soft);overflow-x:auto;overflow-wrap:normal}
small,.dim,figcaption{color:var(--dim)}
.good{color:var(--good)}.bad{color:var(--bad)}.warn{color:var(--warn)}.attack{color:var(--attack)}
.banner{padding:8px 12px;border-left:4px solid;background:var(--sand)}
.banner.bad{background:var(--pink)}
.scroll{overflow-x:auto}
.scroll svg{display:block;max-width:100%}
table{border-collapse:collapse;overflow-wrap:normal;white-space:nowrap}
td,th{padding:4px 16px 4px 0;text-align:left;border-bottom:1px solid var(--line)}
.role{margin:8px 0 2px;color:var(--dim)}
.row{display:grid;gap:6px;grid-template-columns:repeat(auto-fill,minmax(164px,1fr))}
.cell{display:block;padding:6px 8px;border:1px solid var(--line);border-radius:6px;\
background:var(--soft);color:inherit;text-decoration:none;font-size:12px}
.cell:hover,.cell:focus{border-color:var(--link)}
.cell.bad{background:var(--pink);border-color:var(--bad)}
.cell.warn{background:var(--sand)}
.cell.attack{background:var(--peach);border-color:var(--attack);color:var(--attack)}
.cell b{display:block;font-size:15px}
.cell>span{display:block}
.formula{display:grid;gap:6px;margin:6px 0;\
grid-template-columns:repeat(auto-fit,minmax(164px,1fr))}
.cell u{color:var(--link)}
summary{cursor:pointer;padding:4px 0}
.fold{border-bottom:1px solid var(--line)}
.fold>div{padding:0 0 10px 14px}
.claim>summary>span:last-child{display:block;padding-left:16px}
.evidence{margin:8px 0;padding-left:10px;border-left:3px solid var(--line)}
.evidence p{margin:2px 0}
figcaption{font-size:13px}
div[id]{scroll-margin-top:90px}
.phone{display:none}
@media(max-width:600px){div[id]{scroll-margin-top:170px}.phone{display:block}\
.fold>div{padding-left:2px}.evidence{padding-left:6px}}
"""

SCRIPT = """\
function unfold(){
  const target=document.getElementById(decodeURIComponent(location.hash.slice(1)));
  for(let node=target;node;node=node.parentElement)if(node.tagName=="DETAILS")node.open=true;
  if(target)(target.closest("details")||target).scrollIntoView();
}
addEventListener("hashchange",unfold);unfold();
for(const link of document.querySelectorAll('a[href^="#raw-"]')){
  const first=document.getElementById(link.hash.slice(1));
  link.href=first.href;link.download=first.download;
}
"""
"""Opens the folds around a link's target, and lets each link to a trace save it in one step.
The page works without it."""
