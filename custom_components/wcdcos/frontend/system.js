import{a as ee,b as W}from"./shared-1.js";import{a as wt,b as yt}from"./shared-3.js";import{a as St,b as Je,c as _t,d as Ee}from"./shared-4.js";import{e as kt,f as Pe}from"./shared-8.js";import{a as Z}from"./shared-9.js";import{a as Ot,b as jt,c as It,d as At}from"./shared-10.js";import{a as xt}from"./shared-12.js";import{a as v}from"./shared-13.js";import{a as Pt}from"./shared-16.js";import{a as _e,b as F,d as vt,h as Y,i as _,j}from"./shared-17.js";import{$b as $t,Ab as U,Cb as gt,D as ye,Da as dt,Eb as je,Fb as A,Gb as L,Ib as b,J as ke,K as C,La as ze,N as it,Pa as mt,Q as ot,S as rt,Sb as E,Tb as N,Ub as B,Vb as re,Wb as I,Xb as Ie,Yb as Ae,Zb as Se,_ as xe,_b as We,a as $,ac as S,b as m,bb as pt,bc as bt,c as g,cb as ht,db as ut,e as h,la as nt,lb as o,pb as p,qa as at,ra as lt,sb as O,tb as x,ub as z,va as ct,xb as ft,yb as f,za as Q,zb as Oe}from"./shared-18.js";var us={channel:"A message on",collection:"A change in the collection",files:"A change of the files in"},fs=["entity_id","event_type","event","zone","topic","command"],gs=["at","from","to","above","below","for"],ne=n=>Array.isArray(n)?n.map(ne).join(", "):n&&typeof n=="object"?Object.entries(n).map(([a,e])=>`${ne(e)} ${a}`).join(" "):String(n);function $s(n,a){let e=a.trigger??a.platform;if(typeof e!="string"){let[u="",w]=Object.entries(us).find(([y])=>y in a)??[];return`${w} ${ne(a[u])}`}let t=u=>n.states[String(u)]?.attributes.friendly_name??ne(u),s=Object.values(Object(a.target)),i=[...fs.map(u=>a[u]),...s].flat().filter(Boolean).map(t),l={...a,...Object(a.options)},c=gs.filter(u=>l[u]!=null).map(u=>`${u} ${ne(l[u])}`),r=[i.join(", "),...c].filter(Boolean).join(" "),d=e.replace(/[_.]/g," ").replace(/^./,u=>u.toUpperCase());return r?`${d}: ${r}`:d}var ae,J,Et,Ke,G=class extends j{constructor(){super(...arguments);g(this,J);this.app="";this.brief=!1;g(this,ae,new b(this,["apps"],()=>f(this.hass,"apps.list",{})))}render(){let e=m(this,ae).value?.apps.find(({name:r})=>r===this.app),t=e?.switches?.[""];if(!e?.manifest||t===void 0)return p;let{triggers:s,schedules:i}=e.manifest,l=[...s.map(r=>[r.run,$s(this.hass,r)]),...i.map(r=>[r.run,kt(this.hass,r)??`Cron: ${r.cron}`])].filter(([r])=>!this.only||r===this.only),c=t?"Its triggers and schedules start jobs.":"Its triggers and schedules start nothing. Begun jobs finish, and you can still run it.";return o`<div class="stack tight">
      <div class="row">
        <div class="grow"><p>The app is ${t?"on":"off"}</p>
          ${this.brief||t&&!l.length?p:o`<p class="muted small">${c}</p>`}</div>
        ${h(this,J,Ke).call(this,"",`The app ${e.name}`,t)}
      </div>
      ${[...new Set(l.map(([r])=>r))].map(r=>h(this,J,Et).call(this,e,r,l.filter(d=>d[0]===r).map(d=>d[1])))}
    </div>`}};ae=new WeakMap,J=new WeakSet,Et=function(e,t,s){let i=e.switches?.[t];if(this.brief&&i===void 0)return p;let l=e.functions?.[t]?.title??t,c=e.switches?.[""]&&i!==!1;return o`<div class="row">
      <div class="grow"><p class=${c?"":"muted"}>${l} ${c?"starts":"does not start"} by itself</p>
        ${this.brief?p:s.map(r=>o`<p class="muted small">${r}</p>`)}</div>
      ${i===void 0?p:h(this,J,Ke).call(this,t,`${l} starts by itself`,i)}
    </div>`},Ke=function(e,t,s){return wt(t,s,i=>this.attempt(async()=>{await f(this.hass,"apps.switch",{app:this.app,function:e,on:i}),await m(this,ae).refresh()}))},G.styles=[bt,yt],$([x()],G.prototype,"app",2),$([x()],G.prototype,"only",2),$([x({type:Boolean})],G.prototype,"brief",2),G=$([O("wcdcos-app-switch")],G);var bs=/^(lock|cover|valve|alarm_control_panel|camera|homeassistant|hassio|shell_command|python_script|rest_command|script|scene|automation|wcdcos)\./,vs=/^(person|device_tracker|camera|lock|alarm_control_panel|calendar)\./,ws={users:"every user",voice:"anybody who speaks to Assist"},ys=n=>n.split(".")[0]?.includes("*");function ks(n,a){let e=a.some(ys);if(n==="actions"&&e)return"It can control any device, locks and alarms included.";if(n==="actions"&&a.some(t=>bs.test(t)))return"That can open your home, or set other things going.";if(n==="states"&&(e||a.some(t=>vs.test(t))))return"That can tell who is at home.";if(n==="events"&&(e||a.includes("state_changed")))return"It can follow all that happens in your home.";if(n==="run"&&(e||a.some(t=>t.startsWith("accounting."))))return"Through other apps it can reach their data, such as your bank's.";if(n==="receive"&&e)return"It can read what other apps tell each other.";if(n==="apis")return"Through a model's tools it can control devices.";if(n==="nodes")return"Its code and data go to your other machines."}function Rt(n,a,e){let t=n.filter(s=>!new RegExp(`^${a}\\.[a-z]+$`).test(s));return n.length-t.length===e?[`${a}.*`,...t]:n}function xs(n,a){if(n==="targets"&&a.includes("*"))return[{text:"Use its actions on any entity"}];let t=n==="app"||n==="pipeline"?Rt(Rt(a,"documents",4),"files",3):a,s=a.includes("")||t,i=ks(n,a);return Ee({permissions:{[n]:s}}).map(l=>({text:l,risk:i}))}function Os(n,a,e){let[t=""]=e,s=a.split(".").at(-1);switch(n){case"permissions":return xs(a,e);case"network":return[{text:"Reach the internet and your network",risk:"It can send away all that it reads."}];case"secrets":return[{text:`Read its secret ${a}`}];case"connections":return[{text:`Use the logins that you give it for ${a}`}];case"amount":return[{text:`Use up to ${t} MB of ${a}`}];case"assist":return[{text:`Offer ${a} to voice assistants' models`}];case"shows":return[{text:`Show ${s} as an entity, which every user can read`}];case"allow":{let i=e.map(l=>l.split(".").at(-1)).join(", ");return a==="admins"?[]:[{text:`Let ${ws[a]??a} use ${i}`}]}case"webhook":return e.some(i=>i.endsWith("internet"))?[{text:`Let a webhook start ${a}`,risk:"It can be called from the internet."}]:[{text:`Let a webhook in your network start ${a}`}];default:return[{text:`${a}: ${t}`,risk:"See the app's own notes on what this allows."}]}}function js(n,a){let e=r=>n.some(d=>d[0]==="permissions"&&d[1]===r),t=[!e("actions")&&"targets",!e("apis")&&"tools"],s=new Map;for(let[r,d,u]of n){let[w,y]=r==="allow"?[u,d]:[d,u];if(a&&r==="permissions"&&t.includes(w))continue;let we=s.get(`${r} ${w}`)??[r,w,[]];we[2].push(y),s.set(`${r} ${w}`,we)}let i=([r])=>r==="amount"?2:+(r!=="permissions"),c=[...s.values()].sort((r,d)=>i(r)-i(d)).flatMap(r=>Os(...r));return[...c.filter(r=>r.risk),...c.filter(r=>!r.risk)]}function le(n,a){let e=js(n,a),t=e.filter(s=>!s.risk);return o`${e.filter(s=>s.risk).map(({text:s,risk:i})=>o`<p class="alert failed"><b>${s}.</b> ${i}</p>`)}
    <ul>${t.map(({text:s})=>o`<li>${s}</li>`)}</ul>`}async function Nt(n){return n.user.is_admin?ft(n,"wcdcos/installs"):{}}function Re({version:n,commit:a}){return[n,a&&`commit ${a.slice(0,7)}`].filter(Boolean).join(", ")}var Tt={another_source:"An app of this name is or was here, and this one comes from somewhere else. It takes that app's place.",edited:"The installed app has been edited here. This replaces those edits; Roll back restores them."};async function Ut(n){let a;await v(n,{title:"Install an app",body:o`<label>Address of a git repository or an archive
        <input name="url" inputmode="url" autocapitalize="off" placeholder="https://" /></label>
      <label>Version (optional)<input name="version" placeholder="A tag, branch or commit" /></label>
      <label>Or a zip file<input name="file" type="file" accept=".zip,.tar,.gz,.tgz" /></label>
      <label>Folder, if it holds several apps (optional)<input name="folder" /></label>
      <p class="muted small">Nothing of it runs until you have seen what it asks for.</p>`,confirm:"Fetch",async submit(e){let t=e.file,s=e.url?.trim();if(!!s==!!t.name)throw new Error("Give either an address or a file.");let i=s?{url:s}:{file:await Ot(n.hass,t)},{version:l,folder:c}=e,r={...i,...l&&{version:l},...c&&{folder:c}};a=await U(n.hass,"install_app",r,!0)}}),a&&await Ne(n,a)}async function Lt(n,a,{source:e,folder:t}){let s;await v(n,{title:`Update ${a}`,body:o`<label>Address<input name="url" required .value=${e??""} /></label>
      <label>Version (optional)<input name="version" placeholder="The newest of the default branch" /></label>
      <p class="muted small">An update that asks for no more is installed at once.</p>`,confirm:"Update",async submit({url:i,version:l}){let c={url:i,...l&&{version:l},...t&&{folder:t}};s=await U(n.hass,"install_app",c,!0)}}),s&&await Ne(n,s)}async function Bt(n,a,e){let t;await v(n,{title:`Roll ${a} back?`,body:o`<p>It goes back to the version before${Re(e)&&` (${Re(e)})`}. Its data stays as it is now.</p>`,confirm:"Roll back",async submit(){t=await U(n.hass,"roll_back_app",{app:a},!0)}}),t&&await Ne(n,t)}async function Ne(n,a){let{app:e,status:t,problem:s}=a;if(L(A("system","apps",e)),t==="needs_acceptance")return Xe(n,e,a);let i=`${e} ${a.version}`.trim();s?je(n,`${i} did not load. ${s}`):je(n,t==="unchanged"?`${i} was installed already.`:`${i} is installed.`)}function Is(n,{inherits:a}){let{documents:e,files:t,secrets:s,connections:i,jobs:l}=a,c=[...Object.entries(e).map(([r,d])=>`${F(n,d,"document")} in ${r}`),...t?[F(n,t,"file")]:[],...s.map(r=>`The secret ${r}`),...i.map(r=>`The connection ${r}`),...l?[F(n,l,"unfinished job")]:[]];return c.length?I("It would inherit",o`<ul>${c.map(r=>o`<li>${r}</li>`)}</ul>`):p}async function Xe(n,a,e){let{reason:t,more:s,requirements:i,digest:l}=e,c=t==="asks_for_more"||t==="edited",r=le(e.asks,!0),d;await v(n,{title:c?`Accept this version of ${a}?`:`Accept ${a}?`,body:o`${Ie({From:e.source??"A file",Version:Re(e),"It says":e.description})}
      ${Tt[t]?o`<p class="alert waiting">${Tt[t]}</p>`:p}
      ${c?p:Is(n.hass,e)}
      ${c&&s?.length?o`${I("It newly asks to",le(s,!1))}<details><summary>All that it asks for</summary><div class="stack tight">${r}</div></details>`:I("It asks to",r)}
      ${i.length?I("Packages that are fetched for it",o`<code>${i.join("  \xB7  ")}</code>`):p}`,confirm:"Accept",async submit(){d=await U(n.hass,"accept_app",{app:a,digest:l},!0)}}),d&&await Ne(n,d)}async function Dt(n,a,e){await v(n,{title:`Remove ${a}?`,body:o`<p>Its jobs are cancelled${e?" and may clean up. Its folder is deleted, so export it first if this is your only copy":""}. Its entities, schedules and user are removed.</p>
      <label style="flex-direction: row; gap: 8px"><input type="checkbox" name="erase" />
        Also delete its documents, files, past jobs, settings, connections and secrets</label>`,confirm:"Remove",danger:!0,async submit({erase:t}){let s={app:a,delete_data:!!t},{status:i}=await U(n.hass,"remove_app",s,!0);je(n,i==="removed"?`${a} was removed.`:`${a} goes once its jobs have cleaned up.`)}})}async function Ft(n,a){let e=await n.fetchWithAuth(`/api/wcdcos/apps/${encodeURIComponent(a)}.zip`);if(!e.ok)throw await e.json();let t=URL.createObjectURL(await e.blob());Object.assign(document.createElement("a"),{href:t,download:`${a}.zip`}).click(),setTimeout(()=>URL.revokeObjectURL(t),6e4)}async function Vt(n,a,e){let t=`run_${a}_${e}`,s=n.hass.services.wcdcos?.[t],i=Object.entries(s?.fields??{}).filter(([,d])=>d.selector).map(([d,u])=>({...u,name:d,label:u.name}));i.length&&await St();let l=Object.fromEntries(i.map(d=>[d.name,d.default])),c=d=>{l=d.detail.value};await v(n,{title:`Run ${a}.${e}`,body:o`<p>${s?.description}</p>
      <ha-form .hass=${n.hass} .schema=${i} .data=${l} @value-changed=${c}
        .computeLabel=${d=>d.label} .computeHelper=${d=>d.description}></ha-form>`,confirm:"Run",submit:()=>U(n.hass,t,l)})&&L(A("jobs"))}function Ht({problem:n,workers:a,switches:e,manifest:t},s){let i=(l,c)=>o`<span class="badge ${l}">${c}</span>`;return s?.state==="removing"?i("waiting","Being removed"):s?.offer?i("waiting",t?"Update waits":"Not accepted"):s?.state==="deleted"?i("waiting","Folder gone"):a===void 0?p:n?i("failed",n.blocks?"Cannot run":"Has a problem"):e?.[""]===!1?i("","Off"):a?i("running","Started"):i("","Idle")}var Te,Ue,k,V,Ct,Gt,Mt,qt,zt,te=class extends j{constructor(){super(...arguments);g(this,k);g(this,Te,new b(this,["apps","jobs"],()=>f(this.hass,"apps.list",{})));g(this,Ue,new b(this,["apps"],()=>Nt(this.hass)))}render(){let{value:e,error:t}=m(this,Te);if(!e)return S(t);let s=new Map(Object.entries(m(this,Ue).value??{})),i=[...s].filter(([,r])=>r.offer||r.state==="deleted").filter(([r])=>!e.apps.some(d=>d.name===r)),l=[...e.apps,...i.map(([r])=>({name:r,exports:{}}))],c=l.find(({name:r})=>r===this.chosen)??l[0];return c?o`<div class="columns menu">
      <div class="stack">
        <div class="card list">
          ${l.map(r=>o`<div class="item">
              <a class="cover grow clip" href=${A("system","apps",r.name)} aria-current=${r===c}>${r.name}</a>
              ${Ht(r,s.get(r.name))}
            </div>`)}
        </div>
        ${this.hass.user.is_admin?o`<div class="row wrap">
                ${h(this,k,V).call(this,at,"Install an app",()=>Ut(this))}
                ${h(this,k,V).call(this,dt,"Reload apps",()=>U(this.hass,"reload",{}))}
              </div>`:p}
      </div>
      <div class="stack">${S(t)}${h(this,k,Mt).call(this,c,s.get(c.name))}</div>
    </div>`:o`<div class="card">${B(lt,"No app is open to you","An administrator can let you run an app's exports.")}</div>`}};Te=new WeakMap,Ue=new WeakMap,k=new WeakSet,V=function(e,t,s){return o`<button @click=${()=>this.once(()=>this.attempt(s))}>${E(e)}${t}</button>`},Ct=function({name:e,manifest:t},{offer:s,widened:i,state:l}){return o`${s?o`<div class="alert waiting row wrap"><p style="flex: 1 1 240px">${t?"Another version waits for your acceptance. Until then, this one goes on.":"It has been fetched. Nothing of it runs until you accept it."}</p>
            ${h(this,k,V).call(this,rt,"Review",()=>Xe(this,e,s))}
            ${h(this,k,V).call(this,ye,"Discard",()=>f(this.hass,"installs.discard",{app:e}))}
          </div>`:p}
    ${l==="deleted"?o`<p>Its folder was deleted. Put it back, or remove what is left.</p>`:p}
    ${i.length?I("An edit has let it",o`${le(i,!1)}<a href="/config/repairs">Confirm that in Repairs</a>`):p}`},Gt=function({name:e,shipped:t},s){if(t||s?.state==="removing")return p;let{package:i,previous:l}=s??{},c=t===!1;return!c&&s?.state!=="deleted"?p:o`<div class="row wrap">
      ${c&&i?.source?h(this,k,V).call(this,ht,"Update",()=>Lt(this,e,i)):p}
      ${c&&l?h(this,k,V).call(this,pt,"Roll back",()=>Bt(this,e,l)):p}
      ${c?h(this,k,V).call(this,ot,"Export",()=>Ft(this.hass,e)):p}
      ${h(this,k,V).call(this,C,"Remove",()=>Dt(this,e,c))}
    </div>`},Mt=function(e,t){let{manifest:s}=e,i=Object.entries(e.exports);return o`
      <div class="card padded stack">
        <div class="row"><h2>${e.name}</h2><span class="muted">${s?.version}</span>${Ht(e,t)}</div>
        ${t?h(this,k,Ct).call(this,e,t):p}
        ${S(e.problem?.message)}
        ${e.name==="home"?o`<p>Owns the documents and sequences of automations. A sequence runs with the rights of whoever submitted it.</p>`:p}
        ${s?.description?o`<p>${s.description}</p>`:p}
        ${s&&e.name!=="home"?h(this,k,qt).call(this,e,s):p}
        ${h(this,k,zt).call(this,e)}
        ${s?o`<a href=${A("system","data",`app:${e.name}`)}>Its documents and files</a>`:p}
        ${s&&t?.package?.source?o`<p class="muted small">From ${t.package.source}</p>`:p}
        ${h(this,k,Gt).call(this,e,t)}
      </div>
      ${e.switches?.[""]===void 0?p:o`<wcdcos-app-switch class="card padded" .hass=${this.hass} .app=${e.name}></wcdcos-app-switch>`}
      ${i.length?o`<div class="card list">
              <header><h3>Exports</h3></header>
              ${i.map(([l,{kind:c,title:r,description:d,allow:u}])=>o`<div class="item">
                  <div class="grow">
                    <p>${r??l} <span class="muted small">${c}${r?` ${l}`:""} · for ${u.join(", ")}</span></p>
                    <p class="muted small">${d}</p>
                  </div>
                  ${N(ct,`Run ${l}`,()=>this.attempt(()=>Vt(this,e.name,l)))}
                </div>`)}
            </div>`:p}`},qt=function(e,t){let s=Ee(t),i=o`<span class="muted">Not set</span>`,l=Object.entries(t.settings).map(([d,{name:u}])=>{let w=e.settings?.[d];return[u??d,w==null?i:typeof w=="string"?w:JSON.stringify(w)]}),c=t.secrets.map(d=>[`Secret ${d}`,e.secrets_set?.includes(d)?"Set":i]),r=[...l,...c];return o`
      ${I("It may",s.length?o`<ul>${s.map(d=>o`<li>${d}</li>`)}</ul>`:o`<p>Do nothing but compute.</p>`)}
      ${r.length?I("Settings",o`${Ie(Object.fromEntries(r))}<a href=${gt}>Change the settings</a>`):p}
      ${t.requirements.length?I("Packages",o`<code>${t.requirements.join("  \xB7  ")}</code>`):p}`},zt=function({functions:e={}}){let t=Object.entries(e).filter(([,{accepts:i}])=>Object.keys(i??{}).length),s=t.map(([i,{accepts:l}])=>o`<details><summary>${i}: ${Object.keys(l??{}).join(", ")}</summary>${re(l)}</details>`);return t.length?I("Messages that its jobs accept",s):p},te.styles=_,$([x()],te.prototype,"chosen",2),te=$([O("wcdcos-apps")],te);var ce,de,Le,me,K,Qe,Wt,M=class extends j{constructor(){super(...arguments);g(this,K);this.who="";this.outcome="";g(this,ce,new Z(this));g(this,de,new b(this,[],()=>ee(this.hass)));g(this,Le,new b(this,["apps"],()=>f(this.hass,"apps.list",{})));g(this,me,new b(this,["jobs","documents","files","messages"],()=>f(this.hass,"audit.list",m(this,K,Qe)),()=>m(this,K,Qe)))}render(){let e=m(this,me).value,t=m(this,de).value??[],s=[...t.filter(i=>!i.system_generated).map(({id:i})=>`user:${i}`),...(m(this,Le).value?.apps??[]).map(({name:i})=>`app:${i}`),"automations","voice","system"].map(i=>[i,W(i,t)]);return o`<div class="stack">
      <div class="row wrap">
        ${Object.entries({"":"All",allowed:"Allowed",denied:"Denied"}).map(([i,l])=>We(l,i===this.outcome,()=>{this.outcome=i}))}
        ${Se("Who",[["","Anybody"],...s],this.who,i=>{this.who=i})}
        ${this.jobId&&We(`Job ${this.jobId} \xD7`,!0,()=>L(A("system","audit")))}
      </div>
      ${S(m(this,me).error)}
      ${e&&o`<div class="card list">
          ${e.entries.length?p:B(mt,"No entries","Every change, denial and read of a secret is listed here. Try another filter.")}
          ${e.entries.map(i=>h(this,K,Wt).call(this,i))} ${m(this,ce).render(e.cursor)}
        </div>`}
    </div>`}};ce=new WeakMap,de=new WeakMap,Le=new WeakMap,me=new WeakMap,K=new WeakSet,Qe=function(){return m(this,ce).at({job_id:this.jobId,who:this.who||void 0,outcome:this.outcome||void 0,limit:50})},Wt=function({at:e,who:t,syscall:s,scope:i,job_id:l,outcome:c,detail:r}){let d=Object.entries(r).map(([u,w])=>`${u}: ${typeof w=="string"?w:JSON.stringify(w)}`);return o`<div class="item">
      <div class="grow">
        <p>
          ${c==="denied"?o`<span class="badge failed">Denied</span>`:p}
          ${W(t,m(this,de).value)} <code>${s}</code> ${l&&Pe(l)}
        </p>
        <p class="muted small">${[i,...d].filter(Boolean).join(" \xB7 ").slice(0,600)}</p>
      </div>
      <span class="end muted small">${Y(this.hass,e)}</span>
    </div>`},M.styles=_,$([x()],M.prototype,"jobId",2),$([z()],M.prototype,"who",2),$([z()],M.prototype,"outcome",2),M=$([O("wcdcos-audit")],M);function Be(n){return JSON.parse(n,(a,e)=>{if(typeof e=="number"&&Math.abs(e)>Number.MAX_SAFE_INTEGER)throw new Error("A number in it is too large for a browser to keep exact. Write it in quotes.");return e})}var Ss=50,De,Fe,Ve,H,Jt,Kt,Ye,se=class extends j{constructor(){super(...arguments);g(this,H);g(this,De,new b(this,[],()=>ee(this.hass)));g(this,Fe,new b(this,["jobs"],()=>f(this.hass,"messages.interfaces",{})));g(this,Ve,new b(this,["messages"],()=>h(this,H,Jt).call(this),()=>this.chosen))}render(){let{value:e,error:t}=m(this,Ve);if(!e)return S(t);let{channels:s,open:i,messages:l}=e,c=m(this,Fe).value?.interfaces.slice(0,Ss)??[];return o`<div class="columns menu">
      <div class="stack">
        <div class="card list">
          ${s.map(({channel:r,messages:d})=>o`<div class="item">
              <a class="cover grow clip" href=${A("system","channels",r)} aria-current=${r===i}>${r}</a>
              <span class="muted small">${_e(this.hass,d)}</span>
            </div>`)}
          <footer><button @click=${()=>h(this,H,Ye).call(this,i)}>${E(ze)}Publish</button></footer>
        </div>
        ${c.length?o`<div class="card list"><header><h4>Jobs that accept messages</h4></header>${c.map(r=>h(this,H,Kt).call(this,r))}</div>`:p}
      </div>
      <div class="card list">
        ${l.length?p:B(nt,"No messages","Publish one here, with the action wcdcos.publish_message, or from an app.")}
        ${l.map(({sender:r,at:d,message:u})=>o`<div class="padded">
            ${I(`${Y(this.hass,d)} \xB7 ${W(r,m(this,De).value)}`,re(u))}
          </div>`)}
      </div>
    </div>`}};De=new WeakMap,Fe=new WeakMap,Ve=new WeakMap,H=new WeakSet,Jt=async function(){let{channels:e=[]}=await f(this.hass,"messages.channels",{}),t=this.chosen??e[0]?.channel,{messages:s=[]}=t?await f(this.hass,"messages.channels",{channel:t}):{};return{channels:e,open:t,messages:s}},Kt=function({job_id:e,channel:t,accepts:s,...i}){return o`<div class="item">
      <div class="grow"><p>${i.function} ${Pe(e)}</p><p class="muted small">${Object.keys(s).join(", ")}</p></div>
      ${N(ze,`Send a message to ${e}`,()=>h(this,H,Ye).call(this,t,s))}
    </div>`},Ye=function(e="",t){v(this,{title:"Publish a message",body:o`<label>Channel <input name="channel" required .value=${e} /></label>
        ${t&&I("It accepts",re(t))}
        <label>Message as JSON <textarea name="text" rows="6" spellcheck="false">{}</textarea></label>`,confirm:"Publish",submit:async({channel:s="",text:i=""})=>f(this.hass,"messages.publish",{channel:s,message:Be(i)})})},se.styles=_,$([x()],se.prototype,"chosen",2),se=$([O("wcdcos-channels")],se);var pe,he,P,He,Ze,Xt,et,Qt,q=class extends j{constructor(){super(...arguments);g(this,P);this.scope="";this.collection="";this.search="";g(this,pe,new Z(this));g(this,he,new b(this,["documents"],()=>Pt(this.hass,m(this,P,Ze)),()=>m(this,P,Ze)))}render(){let e=m(this,he).value,t=this.search?"Try other words.":"Add one here, or with the action wcdcos.put_document.";return o`<div class="stack">
      <div class="row">
        ${Ae(`Search ${this.collection}`,s=>{this.search=s})}
        <button class="primary" @click=${()=>h(this,P,et).call(this)}>${E(Q)}Add</button>
      </div>
      ${S(m(this,he).error)}
      ${e&&o`<div class="card list">
          ${e.documents.length?p:B(ke,"No documents",t)}
          ${e.documents.map((s,i)=>h(this,P,Xt).call(this,s,e.versions[i]??0))}
          ${m(this,pe).render(e.cursor,e.total?F(this.hass,e.total,"document"):"")}
        </div>`}
    </div>`}};pe=new WeakMap,he=new WeakMap,P=new WeakSet,He=function(){return{scope:this.scope,collection:this.collection}},Ze=function(){return m(this,pe).at({...m(this,P,He),search:this.search,limit:50,with_total:!0})},Xt=function(e,t){let{id:s,...i}=e;return o`<div class="item">
      <div class="grow">
        <button class="cover clip" @click=${()=>h(this,P,et).call(this,e,t)}>${s}</button>
        <div class="clip muted"><code>${JSON.stringify(i).slice(0,300)}</code></div>
      </div>
      ${N(C,`Delete ${s}`,()=>h(this,P,Qt).call(this,s,t))}
    </div>`},et=function(e,t=0){let{id:s,...i}=e??{id:void 0};v(this,{title:s??"New document",body:o`${s?p:o`<label>Id <input name="id" required /></label>`}
        <label>Data as JSON <textarea name="text" rows="16" spellcheck="false" .value=${JSON.stringify(i,null,2)}></textarea></label>`,confirm:"Save",submit:async({id:l=s??"",text:c=""})=>{let r=Be(c);if(Object.hasOwn(Object(r),"id")&&Object(r).id!==l)throw new Error(`The field "id" holds the document's own id, "${l}", so its value would be lost. Give the field another name.`);await f(this.hass,"documents.put",{...m(this,P,He),id:l,data:r,if_version:t})}})},Qt=function(e,t){v(this,{title:`Delete ${e}?`,body:o`<p>This cannot be undone.</p>`,confirm:"Delete",danger:!0,submit:()=>f(this.hass,"documents.delete",{...m(this,P,He),id:e,if_version:t})})},q.styles=_,$([x()],q.prototype,"scope",2),$([x()],q.prototype,"collection",2),$([z()],q.prototype,"search",2),q=$([O("wcdcos-document-list")],q);var Yt=512*1024;async function Zt(n,a){let{hass:e}=n,{size:t,sha256:s}=await f(e,"files.open",a);if(t>Yt)throw new Error("This file is too large to edit here. Download it.");let i=Uint8Array.from(atob(await f(e,"files.read",{...a,offset:0,sha256:s})),c=>c.charCodeAt(0)),l=new TextDecoder("utf-8",{ignoreBOM:!0}).decode(i);if(l.includes("\uFFFD")||l.includes("\0"))throw new Error("This file is not UTF-8 text. Download it.");await v(n,{title:a.path,body:o`<label>Content <textarea name="text" rows="18" spellcheck="false" .value=${l}></textarea></label>`,confirm:"Save",async submit({text:c=""}){let r=new TextEncoder().encode(c.replace(/\r?\n/g,l.includes(`\r
`)?`\r
`:`
`));if(r.length>4*Yt)throw new Error("This is too much text to save here. Upload it as a file.");if((await f(e,"files.open",a)).sha256!==s)throw new Error("The file has changed since you opened it. Copy your changes and open it again.");let d=btoa(Array.from(r,w=>String.fromCharCode(w)).join("")),u=await f(e,"files.stage",{scope:a.scope,data:d});await f(e,"files.write",{...a,upload:u})}})}var tt=50,ue,fe,D,es,ts,ss,is,X=class extends j{constructor(){super(...arguments);g(this,D);this.scope="";this.search="";g(this,ue,new Z(this));g(this,fe,new b(this,["files"],()=>h(this,D,es).call(this)))}render(){let e=m(this,fe).value?.filter(({path:s})=>s.toLowerCase().includes(this.search.toLowerCase())),t=Number(m(this,ue).at({search:this.search}).cursor??0);return o`<div class="stack">
      <div class="row">
        ${Ae("Search file names",s=>{this.search=s})}
        <button class="primary" @click=${()=>At(s=>h(this,D,ss).call(this,s))}>${E(ut)}Upload</button>
      </div>
      ${S(m(this,fe).error)}
      ${e&&o`<div class="card list">
          ${e.length?p:B(xe,"No files",this.search?"Try other words.":"Upload one, or let a job write one.")}
          ${e.slice(t,t+tt).map(s=>h(this,D,ts).call(this,s))}
          ${m(this,ue).render(e[t+tt]&&String(t+tt),e.length?F(this.hass,e.length,"file"):"")}
        </div>`}
    </div>`}};ue=new WeakMap,fe=new WeakMap,D=new WeakSet,es=async function(){let e=[],t;do{let s=await f(this.hass,"files.list",{scope:this.scope,cursor:t});e.push(...s.files),t=s.cursor??void 0}while(t);return e},ts=function({path:e,size:t,modified:s}){let{hass:i,scope:l}=this;return o`<div class="item">
      <div class="grow">
        <button class="cover clip" @click=${()=>this.attempt(()=>Zt(this,{scope:l,path:e}))}>${e}</button>
        <div class="muted small">${vt(i,t)} · ${Y(i,s*1e3)}</div>
      </div>
      ${N(it,`Download ${e}`,()=>this.attempt(()=>It(i,l,e)))}
      ${N(C,`Delete ${e}`,()=>h(this,D,is).call(this,e))}
    </div>`},ss=function(e){let t=new Set(e);v(this,{title:`Upload ${F(this.hass,e.length,"file")}`,body:o`<label>Folder <input name="folder" placeholder="None" /></label>`,confirm:"Upload",submit:async({folder:s=""})=>{for(let i of t)await jt(this.hass,this.scope,s.trim(),i),t.delete(i)}})},is=function(e){v(this,{title:`Delete ${e}?`,body:o`<p>This cannot be undone.</p>`,confirm:"Delete",danger:!0,submit:()=>f(this.hass,"files.delete",{scope:this.scope,path:e})})},X.styles=_,$([x()],X.prototype,"scope",2),$([z()],X.prototype,"search",2),X=$([O("wcdcos-file-list")],X);var Ce,Ge,R,ge,os,rs,ns,ie=class extends j{constructor(){super(...arguments);g(this,R);this.path=[];g(this,Ce,new b(this,["apps"],()=>f(this.hass,"apps.list",{})));g(this,Ge,new b(this,["documents"],()=>h(this,R,os).call(this),()=>m(this,R,ge)))}render(){let[e,{value:t,error:s}]=[m(this,R,ge),m(this,Ge)],i=t?.scope===e?t.collections:void 0,[,l,c]=this.path,r=l==="files"?void 0:c??i?.[0]?.name,d=m(this,Ce).value?.apps.map(y=>`app:${y.name}`)??[],u=[...new Set(["app:home",...d,e])].map(y=>[y,y]),w=(y,we,ps,hs,st)=>o`<div class="item" style="min-height: 44px">
        <span class="muted">${E(y)}</span>
        <a class="cover grow clip" href=${A("system","data",e,...ps)} aria-current=${hs}>${we}</a>
        <span class="muted small">${st===void 0?"":_e(this.hass,st)}</span>
      </div>`;return o`<div class="columns menu">
      <div class="stack">
        ${Se("Scope",[...u,["","Another scope\u2026"]],e,y=>h(this,R,rs).call(this,y))}
        <div class="card list">
          ${w(xe,"Files",["files"],!r)}
          ${i?.map(y=>w(ke,y.name,["documents",y.name],y.name===r,y.documents))}
          <footer><button @click=${h(this,R,ns)}>${E(Q)}New collection</button></footer>
        </div>
      </div>
      ${i?xt(`${e}/${r}`,r?o`<wcdcos-document-list .hass=${this.hass} .scope=${e} .collection=${r}></wcdcos-document-list>`:o`<wcdcos-file-list .hass=${this.hass} .scope=${e}></wcdcos-file-list>`):S(s)}
    </div>`}};Ce=new WeakMap,Ge=new WeakMap,R=new WeakSet,ge=function(){return this.path[0]??"app:home"},os=async function(){let e=m(this,R,ge),t=await Oe(this.hass,"documents.read",e);return{scope:e,collections:t?(await f(this.hass,"documents.collections",{scope:e})).collections:[]}},rs=async function(e){if(e)return L(A("system","data",e));await v(this,{title:"Open a scope",body:o`<label>Scope <input name="scope" required placeholder="app:garden, pipeline:p12 or process:j12" /></label>`,confirm:"Open",submit:async({scope:t=""})=>L(A("system","data",t.trim()))}),this.requestUpdate()},ns=function(){v(this,{title:"New collection",body:o`<label>Name <input name="name" required /><span class="muted small">It exists once it has a document.</span></label>`,confirm:"Open",submit:async({name:e=""})=>L(A("system","data",m(this,R,ge),"documents",e.trim()))})},ie.styles=_,$([x({attribute:!1})],ie.prototype,"path",2),ie=$([O("wcdcos-data")],ie);var _s={admins:"Home Assistant's administrators. They may do everything.",automations:"Actions that are called with no user.",users:"All other users of Home Assistant.",voice:"Assist, when the speaker is not known."},be,Me,ve,T,as,ls,cs,ds,ms,$e=class extends j{constructor(){super(...arguments);g(this,T);g(this,be,new b(this,[],()=>ee(this.hass)));g(this,Me,new b(this,["apps"],()=>f(this.hass,"apps.list",{})));g(this,ve,new b(this,[],()=>f(this.hass,"groups.list",{})))}render(){return o`<div class="stack">
      <div class="row">
        <p class="grow muted">A grant lets a group do one thing. Apps get theirs from app.yaml alone.</p>
        <button class="primary" @click=${h(this,T,ls)}>${E(Q)}New group</button>
      </div>
      ${S(m(this,ve).error)}
      <div class="tiles">${m(this,ve).value?.groups.map(e=>h(this,T,as).call(this,e))}</div>
    </div>`}};be=new WeakMap,Me=new WeakMap,ve=new WeakMap,T=new WeakSet,as=function({name:e,built_in:t,members:s,grants:i}){let{hass:l}=this,c=(u,w,y)=>o`<div class="row"><p class="grow">${u}</p>${y&&N(ye,`${w}: ${u}`,()=>this.attempt(y))}</div>`,r=i.map(({capability:u,target:w,built_in:y})=>c(_t(u,w),"Revoke",y?void 0:()=>f(l,"groups.revoke",{group:e,capability:u,target:w}))),d=s.map(u=>c(W(`user:${u}`,m(this,be).value),"Remove",()=>f(l,"groups.remove_member",{group:e,user:u})));return o`<section class="card padded stack" aria-label=${e}>
      <div class="row">
        <h3 class="grow">${e}</h3>
        ${t?o`<span class="badge">Built in</span>`:N(C,`Delete ${e}`,()=>h(this,T,cs).call(this,e))}
      </div>
      ${t?o`<p class="muted">${_s[e]}</p>`:p}
      ${d.length?I("Members",d):p}
      ${r.length?I("May",r):p}
      <div class="row" style="margin-top: auto">
        ${t?p:o`<button @click=${()=>h(this,T,ds).call(this,e)}>Add member</button>`}
        ${e==="admins"?p:o`<button @click=${()=>h(this,T,ms).call(this,e)}>Add grant</button>`}
      </div>
    </section>`},ls=function(){v(this,{title:"New group",body:o`<label>Name <input name="group" required placeholder="family" /></label>`,confirm:"Create",submit:({group:e=""})=>f(this.hass,"groups.create",{group:e})})},cs=function(e){v(this,{title:`Delete ${e}?`,body:o`<p>Its members lose its grants.</p>`,confirm:"Delete",danger:!0,submit:()=>f(this.hass,"groups.delete",{group:e})})},ds=function(e){let t=m(this,be).value?.filter(s=>!s.system_generated)??[];v(this,{title:`Add to ${e}`,body:o`<label>User <select name="user">${t.map(({id:s,name:i})=>o`<option value=${s}>${i}</option>`)}</select></label>`,confirm:"Add",submit:({user:s=""})=>f(this.hass,"groups.add_member",{group:e,user:s})})},ms=function(e){let s=(m(this,Me).value?.apps??[]).flatMap(({name:i,exports:l})=>[`app:${i}`,...Object.keys(l).map(c=>`${i}.${c}`)]);v(this,{title:`Let ${e}`,body:o`<label>Capability <select name="capability">
          ${Object.entries(Je).map(([i,l])=>o`<option value=${i}>${l.replace("{}","\u2026")}</option>`)}
        </select></label>
        <label>On <input name="target" list="targets" autocomplete="off" />
          <span class="muted small">A scope such as app:garden, an export, a channel, or * for all.</span>
        </label>
        <datalist id="targets">${["*",...s].map(i=>o`<option value=${i}></option>`)}</datalist>`,confirm:"Grant",submit:async({capability:i="",target:l=""})=>{let c=Je[i]?.includes("{}");if(c&&!l.trim())throw new Error("Say what it is granted on.");await f(this.hass,"groups.grant",{group:e,capability:i,target:c?l.trim():"*"})}})},$e.styles=_,$e=$([O("wcdcos-groups")],$e);var qe,oe=class extends j{constructor(){super(...arguments);this.path=[];g(this,qe,new b(this,[],()=>Oe(this.hass,"audit.read")))}render(){let{hass:e}=this,t={apps:"Apps",data:"Data",channels:"Channels",...e.user.is_admin&&{groups:"Groups"},...(e.user.is_admin||m(this,qe).value)&&{audit:"Audit"}},[s="",...i]=this.path,l=Object.hasOwn(t,s)?s:"apps",c={apps:o`<wcdcos-apps .hass=${e} .chosen=${i[0]}></wcdcos-apps>`,data:o`<wcdcos-data .hass=${e} .path=${i}></wcdcos-data>`,channels:o`<wcdcos-channels .hass=${e} .chosen=${i[0]}></wcdcos-channels>`,groups:o`<wcdcos-groups .hass=${e}></wcdcos-groups>`,audit:o`<wcdcos-audit .hass=${e} .jobId=${i[0]}></wcdcos-audit>`};return o`<div class="page stack">${$t("system",t,l)}${c[l]}</div>`}};qe=new WeakMap,oe.styles=_,$([x({attribute:!1})],oe.prototype,"path",2),oe=$([O("wcdcos-system")],oe);export{oe as System};
