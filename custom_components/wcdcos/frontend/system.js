import{a as te,b as X}from"./shared-1.js";import{a as It,b as Xe,c as At,d as Re}from"./shared-3.js";import"./shared-6.js";import{f as Z}from"./shared-8.js";import{a as ee}from"./shared-9.js";import{a as xt,b as Ot,c as St,d as jt}from"./shared-10.js";import{j as yt}from"./shared-11.js";import{a as kt}from"./shared-12.js";import{a as w}from"./shared-13.js";import{a as Et}from"./shared-16.js";import{a as W,b as U,d as bt,e as wt,h as B,i as S,j}from"./shared-17.js";import{$b as We,Ab as Ie,Bb as C,D as xe,Da as mt,Db as $t,Fb as Ae,Gb as A,Hb as M,J as Oe,Jb as b,K as H,La as Je,N as ot,Na as pt,Q as rt,Qa as ht,S as nt,Tb as _,Ub as N,Vb as T,Wb as ne,Xb as I,Yb as Ee,Zb as Pe,_ as Se,_b as _e,a as $,ac as vt,b as m,bc as x,c as u,cb as ut,d as it,db as ft,e as h,eb as gt,la as at,mb as o,qa as lt,qb as p,ra as ct,tb as O,ub as P,va as dt,vb as J,yb as je,za as Y,zb as f}from"./shared-18.js";var fs=/^(lock|cover|valve|alarm_control_panel|camera|homeassistant|hassio|shell_command|python_script|rest_command|script|scene|automation|wcdcos)\./,gs=/^(person|device_tracker|camera|lock|alarm_control_panel|calendar)\./,$s={users:"every user",voice:"anybody who speaks to Assist"},vs=n=>n.split(".")[0]?.includes("*");function bs(n,a){let e=a.some(vs);if(n==="actions"&&e)return"It can control any device, locks and alarms included.";if(n==="actions"&&a.some(t=>fs.test(t)))return"That can open your home, or set other things going.";if(n==="states"&&(e||a.some(t=>gs.test(t))))return"That can tell who is at home.";if(n==="events"&&(e||a.includes("state_changed")))return"It can follow all that happens in your home.";if(n==="run"&&(e||a.some(t=>t.startsWith("accounting."))))return"Through other apps it can reach their data, such as your bank's.";if(n==="receive"&&e)return"It can read what other apps tell each other.";if(n==="apis")return"Through a model's tools it can control devices.";if(n==="nodes")return"Its code and data go to your other machines."}function Pt(n,a,e){let t=n.filter(s=>!new RegExp(`^${a}\\.[a-z]+$`).test(s));return n.length-t.length===e?[`${a}.*`,...t]:n}function ws(n,a){if(n==="targets"&&a.includes("*"))return[{text:"Use its actions on any entity"}];let t=n==="app"||n==="pipeline"?Pt(Pt(a,"documents",4),"files",3):a,s=a.includes("")||t,i=bs(n,a);return Re({permissions:{[n]:s}}).map(r=>({text:r,risk:i}))}function ys(n,a,e){let[t=""]=e,s=a.split(".").at(-1);switch(n){case"permissions":return ws(a,e);case"network":return[{text:"Reach the internet and your network",risk:"It can send away all that it reads."}];case"secrets":return[{text:`Read its secret ${a}`}];case"connections":return[{text:`Use the logins that you give it for ${a}`}];case"amount":return[{text:`Use up to ${t} MB of ${a}`}];case"assist":return[{text:`Offer ${a} to voice assistants' models`}];case"shows":return[{text:`Show ${s} as an entity, which every user can read`}];case"allow":{let i=e.map(r=>r.split(".").at(-1)).join(", ");return a==="admins"?[]:[{text:`Let ${$s[a]??a} use ${i}`}]}case"webhook":return e.some(i=>i.endsWith("internet"))?[{text:`Let a webhook start ${a}`,risk:"It can be called from the internet."}]:[{text:`Let a webhook in your network start ${a}`}];default:return[{text:`${a}: ${t}`,risk:"See the app's own notes on what this allows."}]}}function ks(n,a){let e=l=>n.some(d=>d[0]==="permissions"&&d[1]===l),t=[!e("actions")&&"targets",!e("apis")&&"tools"],s=new Map;for(let[l,d,g]of n){let[v,y]=l==="allow"?[g,d]:[d,g];if(a&&l==="permissions"&&t.includes(v))continue;let ke=s.get(`${l} ${v}`)??[l,v,[]];ke[2].push(y),s.set(`${l} ${v}`,ke)}let i=([l])=>l==="amount"?2:+(l!=="permissions"),c=[...s.values()].sort((l,d)=>i(l)-i(d)).flatMap(l=>ys(...l));return[...c.filter(l=>l.risk),...c.filter(l=>!l.risk)]}function ae(n,a){let e=ks(n,a),t=e.filter(s=>!s.risk);return o`${e.filter(s=>s.risk).map(({text:s,risk:i})=>o`<p class="alert failed"><b>${s}.</b> ${i}</p>`)}
    <ul>${t.map(({text:s})=>o`<li>${s}</li>`)}</ul>`}async function _t(n){return n.user.is_admin?je(n,"wcdcos/installs"):{}}function Ne({version:n,commit:a}){return[n,a&&`commit ${a.slice(0,7)}`].filter(Boolean).join(", ")}var Rt={another_source:"An app of this name is or was here, and this one comes from somewhere else. It takes that app's place.",edited:"The installed app has been edited here. This replaces those edits; Roll back restores them."};async function Nt(n){let a;await w(n,{title:"Install an app",body:o`<label>Address of a git repository or an archive
        <input name="url" inputmode="url" autocapitalize="off" placeholder="https://" /></label>
      <label>Version (optional)<input name="version" placeholder="A tag, branch or commit" /></label>
      <label>Or a zip file<input name="file" type="file" accept=".zip,.tar,.gz,.tgz" /></label>
      <label>Folder, if it holds several apps (optional)<input name="folder" /></label>
      <p class="muted small">Nothing of it runs until you have seen what it asks for.</p>`,confirm:"Fetch",async submit(e){let t=e.file,s=e.url?.trim();if(!!s==!!t.name)throw new Error("Give either an address or a file.");let i=s?{url:s}:{file:await xt(n.hass,t)},{version:r,folder:c}=e,l={...i,...r&&{version:r},...c&&{folder:c}};a=await C(n.hass,"install_app",l,!0)}}),a&&await Te(n,a)}async function Tt(n,a,{source:e,folder:t}){let s;await w(n,{title:`Update ${a}`,body:o`<label>Address<input name="url" required .value=${e??""} /></label>
      <label>Version (optional)<input name="version" placeholder="The newest of the default branch" /></label>
      <p class="muted small">An update that asks for no more is installed at once.</p>`,confirm:"Update",async submit({url:i,version:r}){let c={url:i,...r&&{version:r},...t&&{folder:t}};s=await C(n.hass,"install_app",c,!0)}}),s&&await Te(n,s)}async function Ut(n,a,e){let t;await w(n,{title:`Roll ${a} back?`,body:o`<p>It goes back to the version before${Ne(e)&&` (${Ne(e)})`}. Its data stays as it is now.</p>`,confirm:"Roll back",async submit(){t=await C(n.hass,"roll_back_app",{app:a},!0)}}),t&&await Te(n,t)}async function Te(n,a){let{app:e,status:t,problem:s}=a;if(M(A("system","apps",e)),t==="needs_acceptance")return Ke(n,e,a);let i=`${e} ${a.version}`.trim();s?Ae(n,`${i} did not load. ${s}`):Ae(n,t==="unchanged"?`${i} was installed already.`:`${i} is installed.`)}function xs(n,{inherits:a}){let{documents:e,files:t,secrets:s,connections:i,jobs:r}=a,c=[...Object.entries(e).map(([l,d])=>`${U(n,d,"document")} in ${l}`),...t?[U(n,t,"file")]:[],...s.map(l=>`The secret ${l}`),...i.map(l=>`The connection ${l}`),...r?[U(n,r,"unfinished job")]:[]];return c.length?I("It would inherit",o`<ul>${c.map(l=>o`<li>${l}</li>`)}</ul>`):p}async function Ke(n,a,e){let{reason:t,more:s,requirements:i,digest:r}=e,c=t==="asks_for_more"||t==="edited",l=ae(e.asks,!0),d;await w(n,{title:c?`Accept this version of ${a}?`:`Accept ${a}?`,body:o`${Ee({From:e.source??"A file",Version:Ne(e),"It says":e.description})}
      ${Rt[t]?o`<p class="alert waiting">${Rt[t]}</p>`:p}
      ${c?p:xs(n.hass,e)}
      ${c&&s?.length?o`${I("It newly asks to",ae(s,!1))}<details><summary>All that it asks for</summary><div class="stack tight">${l}</div></details>`:I("It asks to",l)}
      ${i.length?I("Packages that are fetched for it",o`<code>${i.join("  \xB7  ")}</code>`):p}`,confirm:"Accept",async submit(){d=await C(n.hass,"accept_app",{app:a,digest:r},!0)}}),d&&await Te(n,d)}async function Lt(n,a,e){await w(n,{title:`Remove ${a}?`,body:o`<p>Its jobs are cancelled${e?" and may clean up. Its folder is deleted, so export it first if this is your only copy":""}. Its entities, schedules and user are removed.</p>
      <label style="flex-direction: row; gap: 8px"><input type="checkbox" name="erase" />
        Also delete its documents, files, past jobs, settings, connections and secrets</label>`,confirm:"Remove",danger:!0,async submit({erase:t}){let s={app:a,delete_data:!!t},{status:i}=await C(n.hass,"remove_app",s,!0);Ae(n,i==="removed"?`${a} was removed.`:`${a} goes once its jobs have cleaned up.`)}})}async function Ct(n,a){let e=await n.fetchWithAuth(`/api/wcdcos/apps/${encodeURIComponent(a)}.zip`);if(!e.ok)throw await e.json();let t=URL.createObjectURL(await e.blob());Object.assign(document.createElement("a"),{href:t,download:`${a}.zip`}).click(),setTimeout(()=>URL.revokeObjectURL(t),6e4)}async function Mt(n,a,e){let t=`run_${a}_${e}`,s=n.hass.services.wcdcos?.[t],i=Object.entries(s?.fields??{}).filter(([,d])=>d.selector).map(([d,g])=>({...g,name:d,label:g.name}));i.length&&await It();let r=Object.fromEntries(i.map(d=>[d.name,d.default])),c=d=>{r=d.detail.value};await w(n,{title:`Run ${a}.${e}`,body:o`<p>${s?.description}</p>
      <ha-form .hass=${n.hass} .schema=${i} .data=${r} @value-changed=${c}
        .computeLabel=${d=>d.label} .computeHelper=${d=>d.description}></ha-form>`,confirm:"Run",submit:()=>C(n.hass,t,r)})&&M(A("jobs"))}function Ft({problem:n,workers:a,switches:e,manifest:t},s){let i=(r,c)=>o`<span class="badge ${r}">${c}</span>`;return s?.state==="removing"?i("waiting","Being removed"):s?.offer?i("waiting",t?"Update waits":"Not accepted"):s?.state==="deleted"?i("waiting","Folder gone"):a===void 0?p:n?i("failed",n.blocks?"Cannot run":"Has a problem"):e?.[""]===!1?i("","Off"):a?i("running","Started"):i("","Idle")}var Ue,Le,k,D,Dt,Vt,Ht,Bt,qt,se=class extends j{constructor(){super(...arguments);u(this,k);u(this,Ue,new b(this,["apps","jobs"],()=>f(this.hass,"apps.list",{})));u(this,Le,new b(this,["apps"],()=>_t(this.hass)))}render(){let{value:e,error:t}=m(this,Ue);if(!e)return x(t);let s=new Map(Object.entries(m(this,Le).value??{})),i=[...s].filter(([,l])=>l.offer||l.state==="deleted").filter(([l])=>!e.apps.some(d=>d.name===l)),r=[...e.apps,...i.map(([l])=>({name:l,exports:{}}))],c=r.find(({name:l})=>l===this.chosen)??r[0];return c?o`<div class="columns menu">
      <div class="stack">
        <div class="card list">
          ${r.map(l=>o`<div class="item">
              <a class="cover grow clip" href=${A("system","apps",l.name)} aria-current=${l===c}>${l.name}</a>
              ${Ft(l,s.get(l.name))}
            </div>`)}
        </div>
        ${this.hass.user.is_admin?o`<div class="row wrap">
                ${h(this,k,D).call(this,lt,"Install an app",()=>Nt(this))}
                ${h(this,k,D).call(this,mt,"Reload apps",()=>C(this.hass,"reload",{}))}
              </div>`:p}
      </div>
      <div class="stack">${x(t)}${h(this,k,Ht).call(this,c,s.get(c.name))}</div>
    </div>`:o`<div class="card">${T(ct,"No app is open to you","An administrator can let you run an app's exports.")}</div>`}};Ue=new WeakMap,Le=new WeakMap,k=new WeakSet,D=function(e,t,s){return o`<button @click=${()=>this.once(()=>this.attempt(s))}>${_(e)}${t}</button>`},Dt=function({name:e,manifest:t},{offer:s,widened:i,state:r}){return o`${s?o`<div class="alert waiting row wrap"><p style="flex: 1 1 240px">${t?"Another version waits for your acceptance. Until then, this one goes on.":"It has been fetched. Nothing of it runs until you accept it."}</p>
            ${h(this,k,D).call(this,nt,"Review",()=>Ke(this,e,s))}
            ${h(this,k,D).call(this,xe,"Discard",()=>f(this.hass,"installs.discard",{app:e}))}
          </div>`:p}
    ${r==="deleted"?o`<p>Its folder was deleted. Put it back, or remove what is left.</p>`:p}
    ${i.length?I("An edit has let it",o`${ae(i,!1)}<a href="/config/repairs">Confirm that in Repairs</a>`):p}`},Vt=function({name:e,shipped:t},s){if(t||s?.state==="removing")return p;let{package:i,previous:r}=s??{},c=t===!1;return!c&&s?.state!=="deleted"?p:o`<div class="row wrap">
      ${c&&i?.source?h(this,k,D).call(this,ft,"Update",()=>Tt(this,e,i)):p}
      ${c&&r?h(this,k,D).call(this,ut,"Roll back",()=>Ut(this,e,r)):p}
      ${c?h(this,k,D).call(this,rt,"Export",()=>Ct(this.hass,e)):p}
      ${h(this,k,D).call(this,H,"Remove",()=>Lt(this,e,c))}
    </div>`},Ht=function(e,t){let{manifest:s}=e,i=Object.entries(e.exports);return o`
      <div class="card padded stack">
        <div class="row"><h2>${e.name}</h2><span class="muted">${s?.version}</span>${Ft(e,t)}</div>
        ${t?h(this,k,Dt).call(this,e,t):p}
        ${x(e.problem?.message)}
        ${e.name==="home"?o`<p>Owns the documents and sequences of automations. A sequence runs with the rights of whoever submitted it.</p>`:p}
        ${s?.description?o`<p>${s.description}</p>`:p}
        ${s&&e.name!=="home"?h(this,k,Bt).call(this,e,s):p}
        ${h(this,k,qt).call(this,e)}
        ${s?o`<a href=${A("system","data",`app:${e.name}`)}>Its documents and files</a>`:p}
        ${s&&t?.package?.source?o`<p class="muted small">From ${t.package.source}</p>`:p}
        ${h(this,k,Vt).call(this,e,t)}
      </div>
      ${e.switches?.[""]===void 0?p:o`<wcdcos-app-switch class="card padded" .hass=${this.hass} .app=${e.name}></wcdcos-app-switch>`}
      ${i.length?o`<div class="card list">
              <header><h3>Exports</h3></header>
              ${i.map(([r,{kind:c,title:l,description:d,allow:g}])=>o`<div class="item">
                  <div class="grow">
                    <p>${l??r} <span class="muted small">${c}${l?` ${r}`:""} · for ${g.join(", ")}</span></p>
                    <p class="muted small">${d}</p>
                  </div>
                  ${N(dt,`Run ${r}`,()=>this.attempt(()=>Mt(this,e.name,r)))}
                </div>`)}
            </div>`:p}`},Bt=function(e,t){let s=Re(t),i=o`<span class="muted">Not set</span>`,r=Object.entries(t.settings).map(([d,{name:g}])=>{let v=e.settings?.[d];return[g??d,v==null?i:typeof v=="string"?v:JSON.stringify(v)]}),c=t.secrets.map(d=>[`Secret ${d}`,e.secrets_set?.includes(d)?"Set":i]),l=[...r,...c];return o`
      ${I("It may",s.length?o`<ul>${s.map(d=>o`<li>${d}</li>`)}</ul>`:o`<p>Do nothing but compute.</p>`)}
      ${l.length?I("Settings",o`${Ee(Object.fromEntries(l))}<a href=${$t}>Change the settings</a>`):p}
      ${t.requirements.length?I("Packages",o`<code>${t.requirements.join("  \xB7  ")}</code>`):p}`},qt=function({functions:e={}}){let t=Object.entries(e).filter(([,{accepts:i}])=>Object.keys(i??{}).length),s=t.map(([i,{accepts:r}])=>o`<details><summary>${i}: ${Object.keys(r??{}).join(", ")}</summary>${ne(r)}</details>`);return t.length?I("Messages that its jobs accept",s):p},se.styles=S,$([P()],se.prototype,"chosen",2),se=$([O("wcdcos-apps")],se);var le,ce,Ce,de,K,Qe,Gt,q=class extends j{constructor(){super(...arguments);u(this,K);this.who="";this.outcome="";u(this,le,new ee(this));u(this,ce,new b(this,[],()=>te(this.hass)));u(this,Ce,new b(this,["apps"],()=>f(this.hass,"apps.list",{})));u(this,de,new b(this,["jobs","documents","files","messages"],()=>f(this.hass,"audit.list",m(this,K,Qe)),()=>m(this,K,Qe)))}render(){let e=m(this,de).value,t=m(this,ce).value??[],s=[...t.filter(i=>!i.system_generated).map(({id:i})=>`user:${i}`),...(m(this,Ce).value?.apps??[]).map(({name:i})=>`app:${i}`),"automations","voice","system"].map(i=>[i,X(i,t)]);return o`<div class="stack">
      <div class="row wrap">
        ${Object.entries({"":"All",allowed:"Allowed",denied:"Denied"}).map(([i,r])=>We(r,i===this.outcome,()=>{this.outcome=i}))}
        ${_e("Who",[["","Anybody"],...s],this.who,i=>{this.who=i})}
        ${this.jobId&&We(`Job ${this.jobId} \xD7`,!0,()=>M(A("system","audit")))}
      </div>
      ${x(m(this,de).error)}
      ${e&&o`<div class="card list">
          ${e.entries.length?p:T(ht,"No entries","Every change, denial and read of a secret is listed here. Try another filter.")}
          ${e.entries.map(i=>h(this,K,Gt).call(this,i))} ${m(this,le).render(e.cursor)}
        </div>`}
    </div>`}};le=new WeakMap,ce=new WeakMap,Ce=new WeakMap,de=new WeakMap,K=new WeakSet,Qe=function(){return m(this,le).at({job_id:this.jobId,who:this.who||void 0,outcome:this.outcome||void 0,limit:50})},Gt=function({at:e,who:t,syscall:s,scope:i,job_id:r,outcome:c,detail:l}){let d=Object.entries(l).map(([g,v])=>`${g}: ${typeof v=="string"?v:JSON.stringify(v)}`);return o`<div class="item">
      <div class="grow">
        <p>
          ${c==="denied"?o`<span class="badge failed">Denied</span>`:p}
          ${X(t,m(this,ce).value)} <code>${s}</code> ${r&&Z(r)}
        </p>
        <p class="muted small">${[i,...d].filter(Boolean).join(" \xB7 ").slice(0,600)}</p>
      </div>
      <span class="end muted small">${B(this.hass,e)}</span>
    </div>`},q.styles=S,$([P()],q.prototype,"jobId",2),$([J()],q.prototype,"who",2),$([J()],q.prototype,"outcome",2),q=$([O("wcdcos-audit")],q);function Me(n){return JSON.parse(n,(a,e)=>{if(typeof e=="number"&&Math.abs(e)>Number.MAX_SAFE_INTEGER)throw new Error("A number in it is too large for a browser to keep exact. Write it in quotes.");return e})}var Ss=50,Fe,De,Ve,V,zt,Jt,Ye,ie=class extends j{constructor(){super(...arguments);u(this,V);u(this,Fe,new b(this,[],()=>te(this.hass)));u(this,De,new b(this,["jobs"],()=>f(this.hass,"messages.interfaces",{})));u(this,Ve,new b(this,["messages"],()=>h(this,V,zt).call(this),()=>this.chosen))}render(){let{value:e,error:t}=m(this,Ve);if(!e)return x(t);let{channels:s,open:i,messages:r}=e,c=m(this,De).value?.interfaces.slice(0,Ss)??[];return o`<div class="columns menu">
      <div class="stack">
        <div class="card list">
          ${s.map(({channel:l,messages:d})=>o`<div class="item">
              <a class="cover grow clip" href=${A("system","channels",l)} aria-current=${l===i}>${l}</a>
              <span class="muted small">${W(this.hass,d)}</span>
            </div>`)}
          <footer><button @click=${()=>h(this,V,Ye).call(this,i)}>${_(Je)}Publish</button></footer>
        </div>
        ${c.length?o`<div class="card list"><header><h4>Jobs that accept messages</h4></header>${c.map(l=>h(this,V,Jt).call(this,l))}</div>`:p}
      </div>
      <div class="card list">
        ${r.length?p:T(at,"No messages","Publish one here, with the action wcdcos.publish_message, or from an app.")}
        ${r.map(({sender:l,at:d,message:g})=>o`<div class="padded">
            ${I(`${B(this.hass,d)} \xB7 ${X(l,m(this,Fe).value)}`,ne(g))}
          </div>`)}
      </div>
    </div>`}};Fe=new WeakMap,De=new WeakMap,Ve=new WeakMap,V=new WeakSet,zt=async function(){let{channels:e=[]}=await f(this.hass,"messages.channels",{}),t=this.chosen??e[0]?.channel,{messages:s=[]}=t?await f(this.hass,"messages.channels",{channel:t}):{};return{channels:e,open:t,messages:s}},Jt=function({job_id:e,channel:t,accepts:s,...i}){return o`<div class="item">
      <div class="grow"><p>${i.function} ${Z(e)}</p><p class="muted small">${Object.keys(s).join(", ")}</p></div>
      ${N(Je,`Send a message to ${e}`,()=>h(this,V,Ye).call(this,t,s))}
    </div>`},Ye=function(e="",t){w(this,{title:"Publish a message",body:o`<label>Channel <input name="channel" required .value=${e} /></label>
        ${t&&I("It accepts",ne(t))}
        <label>Message as JSON <textarea name="text" rows="6" spellcheck="false">{}</textarea></label>`,confirm:"Publish",submit:async({channel:s="",text:i=""})=>f(this.hass,"messages.publish",{channel:s,message:Me(i)})})},ie.styles=S,$([P()],ie.prototype,"chosen",2),ie=$([O("wcdcos-channels")],ie);var me,pe,E,He,Ze,Wt,et,Xt,G=class extends j{constructor(){super(...arguments);u(this,E);this.scope="";this.collection="";this.search="";u(this,me,new ee(this));u(this,pe,new b(this,["documents"],()=>Et(this.hass,m(this,E,Ze)),()=>m(this,E,Ze)))}render(){let e=m(this,pe).value,t=this.search?"Try other words.":"Add one here, or with the action wcdcos.put_document.";return o`<div class="stack">
      <div class="row">
        ${Pe(`Search ${this.collection}`,s=>{this.search=s})}
        <button class="primary" @click=${()=>h(this,E,et).call(this)}>${_(Y)}Add</button>
      </div>
      ${x(m(this,pe).error)}
      ${e&&o`<div class="card list">
          ${e.documents.length?p:T(Oe,"No documents",t)}
          ${e.documents.map((s,i)=>h(this,E,Wt).call(this,s,e.versions[i]??0))}
          ${m(this,me).render(e.cursor,e.total?U(this.hass,e.total,"document"):"")}
        </div>`}
    </div>`}};me=new WeakMap,pe=new WeakMap,E=new WeakSet,He=function(){return{scope:this.scope,collection:this.collection}},Ze=function(){return m(this,me).at({...m(this,E,He),search:this.search,limit:50,with_total:!0})},Wt=function(e,t){let{id:s,...i}=e;return o`<div class="item">
      <div class="grow">
        <button class="cover clip" @click=${()=>h(this,E,et).call(this,e,t)}>${s}</button>
        <div class="clip muted"><code>${JSON.stringify(i).slice(0,300)}</code></div>
      </div>
      ${N(H,`Delete ${s}`,()=>h(this,E,Xt).call(this,s,t))}
    </div>`},et=function(e,t=0){let{id:s,...i}=e??{id:void 0};w(this,{title:s??"New document",body:o`${s?p:o`<label>Id <input name="id" required /></label>`}
        <label>Data as JSON <textarea name="text" rows="16" spellcheck="false" .value=${JSON.stringify(i,null,2)}></textarea></label>`,confirm:"Save",submit:async({id:r=s??"",text:c=""})=>{let l=Me(c);if(Object.hasOwn(Object(l),"id")&&Object(l).id!==r)throw new Error(`The field "id" holds the document's own id, "${r}", so its value would be lost. Give the field another name.`);await f(this.hass,"documents.put",{...m(this,E,He),id:r,data:l,if_version:t})}})},Xt=function(e,t){w(this,{title:`Delete ${e}?`,body:o`<p>This cannot be undone.</p>`,confirm:"Delete",danger:!0,submit:()=>f(this.hass,"documents.delete",{...m(this,E,He),id:e,if_version:t})})},G.styles=S,$([P()],G.prototype,"scope",2),$([P()],G.prototype,"collection",2),$([J()],G.prototype,"search",2),G=$([O("wcdcos-document-list")],G);var Kt=512*1024;async function Qt(n,a){let{hass:e}=n,{size:t,sha256:s}=await f(e,"files.open",a);if(t>Kt)throw new Error("This file is too large to edit here. Download it.");let i=Uint8Array.from(atob(await f(e,"files.read",{...a,offset:0,sha256:s})),c=>c.charCodeAt(0)),r=new TextDecoder("utf-8",{ignoreBOM:!0}).decode(i);if(r.includes("\uFFFD")||r.includes("\0"))throw new Error("This file is not UTF-8 text. Download it.");await w(n,{title:a.path,body:o`<label>Content <textarea name="text" rows="18" spellcheck="false" .value=${r}></textarea></label>`,confirm:"Save",async submit({text:c=""}){let l=new TextEncoder().encode(c.replace(/\r?\n/g,r.includes(`\r
`)?`\r
`:`
`));if(l.length>4*Kt)throw new Error("This is too much text to save here. Upload it as a file.");if((await f(e,"files.open",a)).sha256!==s)throw new Error("The file has changed since you opened it. Copy your changes and open it again.");let d=btoa(Array.from(l,v=>String.fromCharCode(v)).join("")),g=await f(e,"files.stage",{scope:a.scope,data:d});await f(e,"files.write",{...a,upload:g})}})}var tt=50,he,ue,F,Yt,Zt,es,ts,Q=class extends j{constructor(){super(...arguments);u(this,F);this.scope="";this.search="";u(this,he,new ee(this));u(this,ue,new b(this,["files"],()=>h(this,F,Yt).call(this)))}render(){let e=m(this,ue).value?.filter(({path:s})=>s.toLowerCase().includes(this.search.toLowerCase())),t=Number(m(this,he).at({search:this.search}).cursor??0);return o`<div class="stack">
      <div class="row">
        ${Pe("Search file names",s=>{this.search=s})}
        <button class="primary" @click=${()=>jt(s=>h(this,F,es).call(this,s))}>${_(gt)}Upload</button>
      </div>
      ${x(m(this,ue).error)}
      ${e&&o`<div class="card list">
          ${e.length?p:T(Se,"No files",this.search?"Try other words.":"Upload one, or let a job write one.")}
          ${e.slice(t,t+tt).map(s=>h(this,F,Zt).call(this,s))}
          ${m(this,he).render(e[t+tt]&&String(t+tt),e.length?U(this.hass,e.length,"file"):"")}
        </div>`}
    </div>`}};he=new WeakMap,ue=new WeakMap,F=new WeakSet,Yt=async function(){let e=[],t;do{let s=await f(this.hass,"files.list",{scope:this.scope,cursor:t});e.push(...s.files),t=s.cursor??void 0}while(t);return e},Zt=function({path:e,size:t,modified:s}){let{hass:i,scope:r}=this;return o`<div class="item">
      <div class="grow">
        <button class="cover clip" @click=${()=>this.attempt(()=>Qt(this,{scope:r,path:e}))}>${e}</button>
        <div class="muted small">${bt(i,t)} · ${B(i,s*1e3)}</div>
      </div>
      ${N(ot,`Download ${e}`,()=>this.attempt(()=>St(i,r,e)))}
      ${N(H,`Delete ${e}`,()=>h(this,F,ts).call(this,e))}
    </div>`},es=function(e){let t=new Set(e);w(this,{title:`Upload ${U(this.hass,e.length,"file")}`,body:o`<label>Folder <input name="folder" placeholder="None" /></label>`,confirm:"Upload",submit:async({folder:s=""})=>{for(let i of t)await Ot(this.hass,this.scope,s.trim(),i),t.delete(i)}})},ts=function(e){w(this,{title:`Delete ${e}?`,body:o`<p>This cannot be undone.</p>`,confirm:"Delete",danger:!0,submit:()=>f(this.hass,"files.delete",{scope:this.scope,path:e})})},Q.styles=S,$([P()],Q.prototype,"scope",2),$([J()],Q.prototype,"search",2),Q=$([O("wcdcos-file-list")],Q);var Be,qe,R,fe,ss,is,os,oe=class extends j{constructor(){super(...arguments);u(this,R);this.path=[];u(this,Be,new b(this,["apps"],()=>f(this.hass,"apps.list",{})));u(this,qe,new b(this,["documents"],()=>h(this,R,ss).call(this),()=>m(this,R,fe)))}render(){let[e,{value:t,error:s}]=[m(this,R,fe),m(this,qe)],i=t?.scope===e?t.collections:void 0,[,r,c]=this.path,l=r==="files"?void 0:c??i?.[0]?.name,d=m(this,Be).value?.apps.map(y=>`app:${y.name}`)??[],g=[...new Set(["app:home",...d,e])].map(y=>[y,y]),v=(y,ke,hs,us,st)=>o`<div class="item" style="min-height: 44px">
        <span class="muted">${_(y)}</span>
        <a class="cover grow clip" href=${A("system","data",e,...hs)} aria-current=${us}>${ke}</a>
        <span class="muted small">${st===void 0?"":W(this.hass,st)}</span>
      </div>`;return o`<div class="columns menu">
      <div class="stack">
        ${_e("Scope",[...g,["","Another scope\u2026"]],e,y=>h(this,R,is).call(this,y))}
        <div class="card list">
          ${v(Se,"Files",["files"],!l)}
          ${i?.map(y=>v(Oe,y.name,["documents",y.name],y.name===l,y.documents))}
          <footer><button @click=${h(this,R,os)}>${_(Y)}New collection</button></footer>
        </div>
      </div>
      ${i?kt(`${e}/${l}`,l?o`<wcdcos-document-list .hass=${this.hass} .scope=${e} .collection=${l}></wcdcos-document-list>`:o`<wcdcos-file-list .hass=${this.hass} .scope=${e}></wcdcos-file-list>`):x(s)}
    </div>`}};Be=new WeakMap,qe=new WeakMap,R=new WeakSet,fe=function(){return this.path[0]??"app:home"},ss=async function(){let e=m(this,R,fe),t=await Ie(this.hass,"documents.read",e);return{scope:e,collections:t?(await f(this.hass,"documents.collections",{scope:e})).collections:[]}},is=async function(e){if(e)return M(A("system","data",e));await w(this,{title:"Open a scope",body:o`<label>Scope <input name="scope" required placeholder="app:garden, pipeline:p12 or process:j12" /></label>`,confirm:"Open",submit:async({scope:t=""})=>M(A("system","data",t.trim()))}),this.requestUpdate()},os=function(){w(this,{title:"New collection",body:o`<label>Name <input name="name" required /><span class="muted small">It exists once it has a document.</span></label>`,confirm:"Open",submit:async({name:e=""})=>M(A("system","data",m(this,R,fe),"documents",e.trim()))})},oe.styles=S,$([P({attribute:!1})],oe.prototype,"path",2),oe=$([O("wcdcos-data")],oe);var js={admins:"Home Assistant's administrators. They may do everything.",automations:"Actions that are called with no user.",users:"All other users of Home Assistant.",voice:"Assist, when the speaker is not known."},$e,Ge,ve,L,rs,ns,as,ls,cs,ge=class extends j{constructor(){super(...arguments);u(this,L);u(this,$e,new b(this,[],()=>te(this.hass)));u(this,Ge,new b(this,["apps"],()=>f(this.hass,"apps.list",{})));u(this,ve,new b(this,[],()=>f(this.hass,"groups.list",{})))}render(){return o`<div class="stack">
      <div class="row">
        <p class="grow muted">A grant lets a group do one thing. Apps get theirs from app.yaml alone.</p>
        <button class="primary" @click=${h(this,L,ns)}>${_(Y)}New group</button>
      </div>
      ${x(m(this,ve).error)}
      <div class="tiles">${m(this,ve).value?.groups.map(e=>h(this,L,rs).call(this,e))}</div>
    </div>`}};$e=new WeakMap,Ge=new WeakMap,ve=new WeakMap,L=new WeakSet,rs=function({name:e,built_in:t,members:s,grants:i}){let{hass:r}=this,c=(g,v,y)=>o`<div class="row"><p class="grow">${g}</p>${y&&N(xe,`${v}: ${g}`,()=>this.attempt(y))}</div>`,l=i.map(({capability:g,target:v,built_in:y})=>c(At(g,v),"Revoke",y?void 0:()=>f(r,"groups.revoke",{group:e,capability:g,target:v}))),d=s.map(g=>c(X(`user:${g}`,m(this,$e).value),"Remove",()=>f(r,"groups.remove_member",{group:e,user:g})));return o`<section class="card padded stack" aria-label=${e}>
      <div class="row">
        <h3 class="grow">${e}</h3>
        ${t?o`<span class="badge">Built in</span>`:N(H,`Delete ${e}`,()=>h(this,L,as).call(this,e))}
      </div>
      ${t?o`<p class="muted">${js[e]}</p>`:p}
      ${d.length?I("Members",d):p}
      ${l.length?I("May",l):p}
      <div class="row" style="margin-top: auto">
        ${t?p:o`<button @click=${()=>h(this,L,ls).call(this,e)}>Add member</button>`}
        ${e==="admins"?p:o`<button @click=${()=>h(this,L,cs).call(this,e)}>Add grant</button>`}
      </div>
    </section>`},ns=function(){w(this,{title:"New group",body:o`<label>Name <input name="group" required placeholder="family" /></label>`,confirm:"Create",submit:({group:e=""})=>f(this.hass,"groups.create",{group:e})})},as=function(e){w(this,{title:`Delete ${e}?`,body:o`<p>Its members lose its grants.</p>`,confirm:"Delete",danger:!0,submit:()=>f(this.hass,"groups.delete",{group:e})})},ls=function(e){let t=m(this,$e).value?.filter(s=>!s.system_generated)??[];w(this,{title:`Add to ${e}`,body:o`<label>User <select name="user">${t.map(({id:s,name:i})=>o`<option value=${s}>${i}</option>`)}</select></label>`,confirm:"Add",submit:({user:s=""})=>f(this.hass,"groups.add_member",{group:e,user:s})})},cs=function(e){let s=(m(this,Ge).value?.apps??[]).flatMap(({name:i,exports:r})=>[`app:${i}`,...Object.keys(r).map(c=>`${i}.${c}`)]);w(this,{title:`Let ${e}`,body:o`<label>Capability <select name="capability">
          ${Object.entries(Xe).map(([i,r])=>o`<option value=${i}>${r.replace("{}","\u2026")}</option>`)}
        </select></label>
        <label>On <input name="target" list="targets" autocomplete="off" />
          <span class="muted small">A scope such as app:garden, an export, a channel, or * for all.</span>
        </label>
        <datalist id="targets">${["*",...s].map(i=>o`<option value=${i}></option>`)}</datalist>`,confirm:"Grant",submit:async({capability:i="",target:r=""})=>{let c=Xe[i]?.includes("{}");if(c&&!r.trim())throw new Error("Say what it is granted on.");await f(this.hass,"groups.grant",{group:e,capability:i,target:c?r.trim():"*"})}})},ge.styles=S,ge=$([O("wcdcos-groups")],ge);var Is={running:["running","Running"],succeeded:["succeeded","Succeeded"],failed:["failed","Failed"],stopped:["cancelled","Stopped"],lost:["waiting","Node lost"]},As="/config/integrations/integration/wcdcos",Es=2e3,we,ye,z,ds,ms,ps,be=class extends j{constructor(){super(...arguments);u(this,z);u(this,we,new b(this,[],()=>je(this.hass,"wcdcos/nodes")));u(this,ye)}connectedCallback(){super.connectedCallback(),it(this,ye,setInterval(()=>document.hidden||m(this,we).refresh(),Es))}disconnectedCallback(){super.disconnectedCallback(),clearInterval(m(this,ye))}render(){let{value:e,error:t}=m(this,we);if(!e)return x(t);let s=[...e.running,...e.ended],i=o`An app's heavy steps can run on another machine. Run
      <code style="white-space: nowrap">wcdcos node --tags gpu</code> there, and paste its pairing code under
      <a href=${As}>Add a cluster</a>.`;return o`<div class="stack">
      ${x(t)}
      ${Object.entries(e.waiting).map(([r,c])=>o`<div class="alert waiting" role="status">
          <span>Waiting for a node with the tag <code>${r}</code>: ${U(this.hass,c,"step")}</span>
        </div>`)}
      ${e.clusters.length?e.clusters.map(r=>h(this,z,ds).call(this,r)):o`<div class="card">${T(pt,"No nodes",i)}</div>`}
      ${s.length?o`<div class="card list"><header><h4>Latest steps</h4></header>${s.map(r=>h(this,z,ps).call(this,r))}</div>`:p}
    </div>`}};we=new WeakMap,ye=new WeakMap,z=new WeakSet,ds=function({title:e,connecting:t,problem:s,nodes:i}){let r=t?"Connecting\u2026":s??"No node has joined it.";return o`<div class="card list">
      <header><h4>Cluster ${e}</h4></header>
      ${i.length?i.map(c=>h(this,z,ms).call(this,c)):o`<div class="item muted">${r}</div>`}
    </div>`},ms=function({name:e,tags:t,slots:s,running:i,silent:r,processor:c,memory:l}){let d=Object.entries({Processor:c,Memory:l}).flatMap(([g,v])=>typeof v=="number"?`${g} ${W(this.hass,Math.round(100*v))} %`:[]);return o`<div class="item">
      <div class="grow">
        <p>${e}</p>
        <p class="muted small">${[`Tags: ${Object.keys(t).join(", ")||"none"}`,...r?["Does not answer"]:d].join(" \xB7 ")}</p>
      </div>
      <div class="end stack tight">
        <span class="small">${W(this.hass,i)} of ${U(this.hass,s,"slot")} in use</span>
        ${yt(i,s)}
      </div>
    </div>`},ps=function({job_id:e,name:t,tag:s,node:i,outcome:r="running",ended_at:c,seconds:l,...d}){let[g,v]=Is[r],y=typeof l=="number"&&wt(this.hass,1e3*l);return o`<div class="item">
      <div class="grow">
        <p>${t} on ${i} ${Z(e)}</p>
        <p class="muted small">${[d.function,s,B(this.hass,c),y].filter(Boolean).join(" \xB7 ")}</p>
      </div>
      <span class="badge ${g}">${v}</span>
    </div>`},be.styles=S,be=$([O("wcdcos-nodes")],be);var ze,re=class extends j{constructor(){super(...arguments);this.path=[];u(this,ze,new b(this,[],()=>Ie(this.hass,"audit.read")))}render(){let{hass:e}=this,t={apps:"Apps",data:"Data",channels:"Channels",...e.user.is_admin&&{nodes:"Nodes",groups:"Groups"},...(e.user.is_admin||m(this,ze).value)&&{audit:"Audit"}},[s="",...i]=this.path,r=Object.hasOwn(t,s)?s:"apps",c={apps:o`<wcdcos-apps .hass=${e} .chosen=${i[0]}></wcdcos-apps>`,data:o`<wcdcos-data .hass=${e} .path=${i}></wcdcos-data>`,channels:o`<wcdcos-channels .hass=${e} .chosen=${i[0]}></wcdcos-channels>`,nodes:o`<wcdcos-nodes .hass=${e}></wcdcos-nodes>`,groups:o`<wcdcos-groups .hass=${e}></wcdcos-groups>`,audit:o`<wcdcos-audit .hass=${e} .jobId=${i[0]}></wcdcos-audit>`};return o`<div class="page stack">${vt("system",t,r)}${c[r]}</div>`}};ze=new WeakMap,re.styles=S,$([P({attribute:!1})],re.prototype,"path",2),re=$([O("wcdcos-system")],re);export{re as System};
