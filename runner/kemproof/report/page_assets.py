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
.banner{padding:8px 12px;border-left:4px solid;background:var(--soft)}
.banner.warn{background:var(--sand)}
.banner.bad{background:var(--pink)}
.scroll{overflow-x:auto}
.scroll svg{display:block;max-width:100%}
table{border-collapse:collapse;overflow-wrap:normal;white-space:nowrap}
td,th{padding:4px 16px 4px 0;text-align:left;border-bottom:1px solid var(--line)}
#checks table{width:100%;min-width:640px;white-space:normal}
#checks td{vertical-align:top}
#checks td:nth-child(2){width:42%}
#checks td:last-child{width:150px}
.links>*{margin-right:16px;font-size:13px}
button{padding:0;border:0;background:none;color:var(--link);font:inherit;cursor:pointer;\
text-decoration:underline}
.grid{width:100%;white-space:normal;font-size:14px}
.grid td,.grid th{padding:0;border:1px solid var(--line)}
.grid th{padding:5px 8px;background:var(--soft);font-weight:600}
.grid a{display:block;padding:5px 8px;color:var(--fg);text-decoration:none}
.grid a:hover,.grid a:focus{outline:2px solid var(--link);outline-offset:-2px}
.grid small{display:block}
.grid td.attack{background:var(--peach)}
.grid td.warn{background:var(--sand);box-shadow:inset 0 0 0 1px}
.grid td.bad{background:var(--pink);box-shadow:inset 0 0 0 2px}
.grid td:not(.good) :is(a,small){color:inherit}
.grid td:is(.bad,.warn) small{font-weight:bold}
.grid i{margin-right:5px;font-style:normal;font-weight:bold}
.good i{color:var(--good)}
.key span{margin-right:14px;white-space:nowrap}
.panel{position:fixed;inset:0;z-index:1;display:none;background:#0008}
.panel:target{display:block}
.panel:has(:target){display:block}
.panel>a{position:absolute;inset:0}
.panel>div{position:absolute;inset:0 0 0 auto;width:min(920px,100%);padding:0 14px 40px;\
overflow-y:auto;overscroll-behavior:contain;background:var(--bg);border-left:1px solid var(--line)}
.panel h3{position:sticky;top:0;margin:0;padding:12px 0;background:var(--bg);\
border-bottom:1px solid var(--line)}
.panel h3 a{float:right;margin-left:14px;font-weight:normal}
#closed{position:fixed;top:0}
summary{cursor:pointer;padding:4px 0}
.fold{border-bottom:1px solid var(--line)}
.fold>div{padding:0 0 10px 14px}
.claim>summary{padding-left:16px;text-indent:-16px}
.claim>summary>*,p.claim>*{display:block;text-indent:0}
.claim>summary>code,p.claim>code{color:var(--dim);font-size:12px}
p.claim{padding-left:16px}
small.attack{color:inherit}
.evidence{margin:8px 0;padding-left:10px;border-left:3px solid var(--line)}
.evidence p{margin:2px 0}
figcaption,.aside{font-size:13px}
.aside>summary{padding:1px 0;color:var(--dim)}
.fold{scroll-margin-top:80px}
.fold>div{scroll-margin-top:170px}
.phone{display:none}
@media(max-width:700px){.phone{display:block}h1{font-size:24px}\
.fold>div{padding-left:2px}.evidence{padding-left:6px}\
.grid thead,.grid td:empty{display:none}.grid,.grid tbody{display:block}\
.grid tr{display:grid;grid-template-columns:1fr 1fr}.grid th{grid-column:1/-1}\
.grid :is(td,th){margin:0 -1px -1px 0}.grid a{height:100%}\
.grid a::before{content:attr(data-column);display:block;color:var(--dim);font-size:11px}}
"""

SCRIPT = """\
const unpacked={};
function unpack(id){
  const bytes=()=>Uint8Array.from(atob(document.getElementById(id).text),c=>c.charCodeAt(0));
  return unpacked[id]??=new Response(
    new Blob([bytes()]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}
addEventListener("toggle",async({target})=>{
  const slot=target.open&&target.querySelector(":scope>div>[data-packed]");
  if(!slot)return;
  const parts=await unpack("packed-html");
  const whole=html=>html.replace(/<div data-packed="(\\w+)"><\\/div>/g,(_,key)=>whole(parts[key]));
  if(slot.isConnected)slot.outerHTML=whole(slot.outerHTML);
  if(target.querySelector(":scope>:target"))target.scrollIntoView();
},true);
addEventListener("click",async({target})=>{
  if(!target.dataset.file)return;
  const {lines,files}=await unpack("packed-files"),link=document.createElement("a");
  const text=files[target.dataset.file].map(n=>lines[n]).join("\\n");
  link.href=URL.createObjectURL(new Blob([text]));link.download=target.name;link.click();
});
addEventListener("keydown",({key})=>{
  if(key=="Escape"&&document.querySelector(".panel:target,.panel :target"))location.hash="closed";
});
function unfold(){
  const target=document.getElementById(decodeURIComponent(location.hash.slice(1)));
  for(let node=target;node;node=node.parentElement)if(node.tagName=="DETAILS")node.open=true;
  target?.closest("details")?.scrollIntoView();
}
addEventListener("hashchange",unfold);unfold();
"""
"""Unpacks a fold's body when it opens and a trace when it is saved, closes a panel on Escape, and
opens the folds around a link's target."""
