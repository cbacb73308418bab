import{a as Y,b as z}from"./shared-1.js";import{a as wt,b as Ce,c as bt,d as Ie}from"./shared-3.js";import"./shared-6.js";import{f as Ae}from"./shared-8.js";import{a as Q}from"./shared-9.js";import{a as ft,b as gt,c as $t,d as vt}from"./shared-10.js";import{a as ut}from"./shared-12.js";import{a as v}from"./shared-13.js";import{a as yt}from"./shared-16.js";import{a as je,b as D,d as ht,h as K,i as I,j as S}from"./shared-17.js";import{$b as pt,Ab as U,Cb as mt,D as $e,Da as rt,Eb as ye,Fb as j,Gb as L,Ib as w,J as ve,K as q,La as qe,N as Ye,Pa as nt,Q as Ze,S as et,Sb as E,Tb as R,Ub as F,Vb as ie,Wb as x,Xb as ke,Yb as xe,Zb as Oe,_ as we,_b as Be,a as g,ac as A,b as m,bb as at,c as f,cb as lt,db as ct,e as h,la as tt,lb as o,pb as p,qa as st,ra as it,sb as O,tb as _,ub as G,va as ot,xb as dt,yb as u,za as X,zb as be}from"./shared-18.js";var os=/^(lock|cover|valve|alarm_control_panel|camera|homeassistant|hassio|shell_command|python_script|rest_command|script|scene|automation|wcdcos)\./,rs=/^(person|device_tracker|camera|lock|alarm_control_panel|calendar)\./,ns={users:"every user",voice:"anybody who speaks to Assist"},as=r=>r.split(".")[0]?.includes("*");function ls(r,n){let e=n.some(as);if(r==="actions"&&e)return"It can control any device, locks and alarms included.";if(r==="actions"&&n.some(t=>os.test(t)))return"That can open your home, or set other things going.";if(r==="states"&&(e||n.some(t=>rs.test(t))))return"That can tell who is at home.";if(r==="events"&&(e||n.includes("state_changed")))return"It can follow all that happens in your home.";if(r==="run"&&(e||n.some(t=>t.startsWith("accounting."))))return"Through other apps it can reach their data, such as your bank's.";if(r==="receive"&&e)return"It can read what other apps tell each other.";if(r==="apis")return"Through a model's tools it can control devices.";if(r==="nodes")return"Its code and data go to your other machines."}function kt(r,n,e){let t=r.filter(s=>!new RegExp(`^${n}\\.[a-z]+$`).test(s));return r.length-t.length===e?[`${n}.*`,...t]:r}function cs(r,n){if(r==="targets"&&n.includes("*"))return[{text:"Use its actions on any entity"}];let t=r==="app"||r==="pipeline"?kt(kt(n,"documents",4),"files",3):n,s=n.includes("")||t,i=ls(r,n);return Ie({permissions:{[r]:s}}).map(l=>({text:l,risk:i}))}function ds(r,n,e){let[t=""]=e,s=n.split(".").at(-1);switch(r){case"permissions":return cs(n,e);case"network":return[{text:"Reach the internet and your network",risk:"It can send away all that it reads."}];case"secrets":return[{text:`Read its secret ${n}`}];case"connections":return[{text:`Use the logins that you give it for ${n}`}];case"amount":return[{text:`Use up to ${t} MB of ${n}`}];case"assist":return[{text:`Offer ${n} to voice assistants' models`}];case"shows":return[{text:`Show ${s} as an entity, which every user can read`}];case"allow":{let i=e.map(l=>l.split(".").at(-1)).join(", ");return n==="admins"?[]:[{text:`Let ${ns[n]??n} use ${i}`}]}case"webhook":return e.some(i=>i.endsWith("internet"))?[{text:`Let a webhook start ${n}`,risk:"It can be called from the internet."}]:[{text:`Let a webhook in your network start ${n}`}];default:return[{text:`${n}: ${t}`,risk:"See the app's own notes on what this allows."}]}}function ms(r,n){let e=a=>r.some(d=>d[0]==="permissions"&&d[1]===a),t=[!e("actions")&&"targets",!e("apis")&&"tools"],s=new Map;for(let[a,d,$]of r){let[b,k]=a==="allow"?[$,d]:[d,$];if(n&&a==="permissions"&&t.includes(b))continue;let ge=s.get(`${a} ${b}`)??[a,b,[]];ge[2].push(k),s.set(`${a} ${b}`,ge)}let i=([a])=>a==="amount"?2:+(a!=="permissions"),c=[...s.values()].sort((a,d)=>i(a)-i(d)).flatMap(a=>ds(...a));return[...c.filter(a=>a.risk),...c.filter(a=>!a.risk)]}function oe(r,n){let e=ms(r,n),t=e.filter(s=>!s.risk);return o`${e.filter(s=>s.risk).map(({text:s,risk:i})=>o`<p class="alert failed"><b>${s}.</b> ${i}</p>`)}
    <ul>${t.map(({text:s})=>o`<li>${s}</li>`)}</ul>`}async function xt(r){return r.user.is_admin?dt(r,"wcdcos/installs"):{}}function Se({version:r,commit:n}){return[r,n&&`commit ${n.slice(0,7)}`].filter(Boolean).join(", ")}var Ot={another_source:"An app of this name is or was here, and this one comes from somewhere else. It takes that app's place.",edited:"The installed app has been edited here. This replaces those edits; Roll back restores them."};async function jt(r){let n;await v(r,{title:"Install an app",body:o`<label>Address of a git repository or an archive
        <input name="url" inputmode="url" autocapitalize="off" placeholder="https://" /></label>
      <label>Version (optional)<input name="version" placeholder="A tag, branch or commit" /></label>
      <label>Or a zip file<input name="file" type="file" accept=".zip,.tar,.gz,.tgz" /></label>
      <label>Folder, if it holds several apps (optional)<input name="folder" /></label>
      <p class="muted small">Nothing of it runs until you have seen what it asks for.</p>`,confirm:"Fetch",async submit(e){let t=e.file,s=e.url?.trim();if(!!s==!!t.name)throw new Error("Give either an address or a file.");let i=s?{url:s}:{file:await ft(r.hass,t)},{version:l,folder:c}=e,a={...i,...l&&{version:l},...c&&{folder:c}};n=await U(r.hass,"install_app",a,!0)}}),n&&await Pe(r,n)}async function At(r,n,{source:e,folder:t}){let s;await v(r,{title:`Update ${n}`,body:o`<label>Address<input name="url" required .value=${e??""} /></label>
      <label>Version (optional)<input name="version" placeholder="The newest of the default branch" /></label>
      <p class="muted small">An update that asks for no more is installed at once.</p>`,confirm:"Update",async submit({url:i,version:l}){let c={url:i,...l&&{version:l},...t&&{folder:t}};s=await U(r.hass,"install_app",c,!0)}}),s&&await Pe(r,s)}async function It(r,n,e){let t;await v(r,{title:`Roll ${n} back?`,body:o`<p>It goes back to the version before${Se(e)&&` (${Se(e)})`}. Its data stays as it is now.</p>`,confirm:"Roll back",async submit(){t=await U(r.hass,"roll_back_app",{app:n},!0)}}),t&&await Pe(r,t)}async function Pe(r,n){let{app:e,status:t,problem:s}=n;if(L(j("system","apps",e)),t==="needs_acceptance")return Ge(r,e,n);let i=`${e} ${n.version}`.trim();s?ye(r,`${i} did not load. ${s}`):ye(r,t==="unchanged"?`${i} was installed already.`:`${i} is installed.`)}function ps(r,{inherits:n}){let{documents:e,files:t,secrets:s,connections:i,jobs:l}=n,c=[...Object.entries(e).map(([a,d])=>`${D(r,d,"document")} in ${a}`),...t?[D(r,t,"file")]:[],...s.map(a=>`The secret ${a}`),...i.map(a=>`The connection ${a}`),...l?[D(r,l,"unfinished job")]:[]];return c.length?x("It would inherit",o`<ul>${c.map(a=>o`<li>${a}</li>`)}</ul>`):p}async function Ge(r,n,e){let{reason:t,more:s,requirements:i,digest:l}=e,c=t==="asks_for_more"||t==="edited",a=oe(e.asks,!0),d;await v(r,{title:c?`Accept this version of ${n}?`:`Accept ${n}?`,body:o`${ke({From:e.source??"A file",Version:Se(e),"It says":e.description})}
      ${Ot[t]?o`<p class="alert waiting">${Ot[t]}</p>`:p}
      ${c?p:ps(r.hass,e)}
      ${c&&s?.length?o`${x("It newly asks to",oe(s,!1))}<details><summary>All that it asks for</summary><div class="stack tight">${a}</div></details>`:x("It asks to",a)}
      ${i.length?x("Packages that are fetched for it",o`<code>${i.join("  \xB7  ")}</code>`):p}`,confirm:"Accept",async submit(){d=await U(r.hass,"accept_app",{app:n,digest:l},!0)}}),d&&await Pe(r,d)}async function St(r,n,e){await v(r,{title:`Remove ${n}?`,body:o`<p>Its jobs are cancelled${e?" and may clean up. Its folder is deleted, so export it first if this is your only copy":""}. Its entities, schedules and user are removed.</p>
      <label style="flex-direction: row; gap: 8px"><input type="checkbox" name="erase" />
        Also delete its documents, files, past jobs, settings, connections and secrets</label>`,confirm:"Remove",danger:!0,async submit({erase:t}){let s={app:n,delete_data:!!t},{status:i}=await U(r.hass,"remove_app",s,!0);ye(r,i==="removed"?`${n} was removed.`:`${n} goes once its jobs have cleaned up.`)}})}async function Pt(r,n){let e=await r.fetchWithAuth(`/api/wcdcos/apps/${encodeURIComponent(n)}.zip`);if(!e.ok)throw await e.json();let t=URL.createObjectURL(await e.blob());Object.assign(document.createElement("a"),{href:t,download:`${n}.zip`}).click(),setTimeout(()=>URL.revokeObjectURL(t),6e4)}async function _t(r,n,e){let t=`run_${n}_${e}`,s=r.hass.services.wcdcos?.[t],i=Object.entries(s?.fields??{}).filter(([,d])=>d.selector).map(([d,$])=>({...$,name:d,label:$.name}));i.length&&await wt();let l=Object.fromEntries(i.map(d=>[d.name,d.default])),c=d=>{l=d.detail.value};await v(r,{title:`Run ${n}.${e}`,body:o`<p>${s?.description}</p>
      <ha-form .hass=${r.hass} .schema=${i} .data=${l} @value-changed=${c}
        .computeLabel=${d=>d.label} .computeHelper=${d=>d.description}></ha-form>`,confirm:"Run",submit:()=>U(r.hass,t,l)})&&L(j("jobs"))}function Et({problem:r,workers:n,switches:e,manifest:t},s){let i=(l,c)=>o`<span class="badge ${l}">${c}</span>`;return s?.state==="removing"?i("waiting","Being removed"):s?.offer?i("waiting",t?"Update waits":"Not accepted"):s?.state==="deleted"?i("waiting","Folder gone"):n===void 0?p:r?i("failed",r.blocks?"Cannot run":"Has a problem"):e?.[""]===!1?i("","Off"):n?i("running","Started"):i("","Idle")}var _e,Ee,y,H,Nt,Rt,Tt,Ut,Lt,Z=class extends S{constructor(){super(...arguments);f(this,y);f(this,_e,new w(this,["apps","jobs"],()=>u(this.hass,"apps.list",{})));f(this,Ee,new w(this,["apps"],()=>xt(this.hass)))}render(){let{value:e,error:t}=m(this,_e);if(!e)return A(t);let s=new Map(Object.entries(m(this,Ee).value??{})),i=[...s].filter(([,a])=>a.offer||a.state==="deleted").filter(([a])=>!e.apps.some(d=>d.name===a)),l=[...e.apps,...i.map(([a])=>({name:a,exports:{}}))],c=l.find(({name:a})=>a===this.chosen)??l[0];return c?o`<div class="columns menu">
      <div class="stack">
        <div class="card list">
          ${l.map(a=>o`<div class="item">
              <a class="cover grow clip" href=${j("system","apps",a.name)} aria-current=${a===c}>${a.name}</a>
              ${Et(a,s.get(a.name))}
            </div>`)}
        </div>
        ${this.hass.user.is_admin?o`<div class="row wrap">
                ${h(this,y,H).call(this,st,"Install an app",()=>jt(this))}
                ${h(this,y,H).call(this,rt,"Reload apps",()=>U(this.hass,"reload",{}))}
              </div>`:p}
      </div>
      <div class="stack">${A(t)}${h(this,y,Tt).call(this,c,s.get(c.name))}</div>
    </div>`:o`<div class="card">${F(it,"No app is open to you","An administrator can let you run an app's exports.")}</div>`}};_e=new WeakMap,Ee=new WeakMap,y=new WeakSet,H=function(e,t,s){return o`<button @click=${()=>this.once(()=>this.attempt(s))}>${E(e)}${t}</button>`},Nt=function({name:e,manifest:t},{offer:s,widened:i,state:l}){return o`${s?o`<div class="alert waiting row wrap"><p style="flex: 1 1 240px">${t?"Another version waits for your acceptance. Until then, this one goes on.":"It has been fetched. Nothing of it runs until you accept it."}</p>
            ${h(this,y,H).call(this,et,"Review",()=>Ge(this,e,s))}
            ${h(this,y,H).call(this,$e,"Discard",()=>u(this.hass,"installs.discard",{app:e}))}
          </div>`:p}
    ${l==="deleted"?o`<p>Its folder was deleted. Put it back, or remove what is left.</p>`:p}
    ${i.length?x("An edit has let it",o`${oe(i,!1)}<a href="/config/repairs">Confirm that in Repairs</a>`):p}`},Rt=function({name:e,shipped:t},s){if(t||s?.state==="removing")return p;let{package:i,previous:l}=s??{},c=t===!1;return!c&&s?.state!=="deleted"?p:o`<div class="row wrap">
      ${c&&i?.source?h(this,y,H).call(this,lt,"Update",()=>At(this,e,i)):p}
      ${c&&l?h(this,y,H).call(this,at,"Roll back",()=>It(this,e,l)):p}
      ${c?h(this,y,H).call(this,Ze,"Export",()=>Pt(this.hass,e)):p}
      ${h(this,y,H).call(this,q,"Remove",()=>St(this,e,c))}
    </div>`},Tt=function(e,t){let{manifest:s}=e,i=Object.entries(e.exports);return o`
      <div class="card padded stack">
        <div class="row"><h2>${e.name}</h2><span class="muted">${s?.version}</span>${Et(e,t)}</div>
        ${t?h(this,y,Nt).call(this,e,t):p}
        ${A(e.problem?.message)}
        ${e.name==="home"?o`<p>Owns the documents and sequences of automations. A sequence runs with the rights of whoever submitted it.</p>`:p}
        ${s?.description?o`<p>${s.description}</p>`:p}
        ${s&&e.name!=="home"?h(this,y,Ut).call(this,e,s):p}
        ${h(this,y,Lt).call(this,e)}
        ${s?o`<a href=${j("system","data",`app:${e.name}`)}>Its documents and files</a>`:p}
        ${s&&t?.package?.source?o`<p class="muted small">From ${t.package.source}</p>`:p}
        ${h(this,y,Rt).call(this,e,t)}
      </div>
      ${e.switches?.[""]===void 0?p:o`<wcdcos-app-switch class="card padded" .hass=${this.hass} .app=${e.name}></wcdcos-app-switch>`}
      ${i.length?o`<div class="card list">
              <header><h3>Exports</h3></header>
              ${i.map(([l,{kind:c,title:a,description:d,allow:$}])=>o`<div class="item">
                  <div class="grow">
                    <p>${a??l} <span class="muted small">${c}${a?` ${l}`:""} · for ${$.join(", ")}</span></p>
                    <p class="muted small">${d}</p>
                  </div>
                  ${R(ot,`Run ${l}`,()=>this.attempt(()=>_t(this,e.name,l)))}
                </div>`)}
            </div>`:p}`},Ut=function(e,t){let s=Ie(t),i=o`<span class="muted">Not set</span>`,l=Object.entries(t.settings).map(([d,{name:$}])=>{let b=e.settings?.[d];return[$??d,b==null?i:typeof b=="string"?b:JSON.stringify(b)]}),c=t.secrets.map(d=>[`Secret ${d}`,e.secrets_set?.includes(d)?"Set":i]),a=[...l,...c];return o`
      ${x("It may",s.length?o`<ul>${s.map(d=>o`<li>${d}</li>`)}</ul>`:o`<p>Do nothing but compute.</p>`)}
      ${a.length?x("Settings",o`${ke(Object.fromEntries(a))}<a href=${mt}>Change the settings</a>`):p}
      ${t.requirements.length?x("Packages",o`<code>${t.requirements.join("  \xB7  ")}</code>`):p}`},Lt=function({functions:e={}}){let t=Object.entries(e).filter(([,{accepts:i}])=>Object.keys(i??{}).length),s=t.map(([i,{accepts:l}])=>o`<details><summary>${i}: ${Object.keys(l??{}).join(", ")}</summary>${ie(l)}</details>`);return t.length?x("Messages that its jobs accept",s):p},Z.styles=I,g([_()],Z.prototype,"chosen",2),Z=g([O("wcdcos-apps")],Z);var re,ne,Ne,ae,J,ze,Ft,B=class extends S{constructor(){super(...arguments);f(this,J);this.who="";this.outcome="";f(this,re,new Q(this));f(this,ne,new w(this,[],()=>Y(this.hass)));f(this,Ne,new w(this,["apps"],()=>u(this.hass,"apps.list",{})));f(this,ae,new w(this,["jobs","documents","files","messages"],()=>u(this.hass,"audit.list",m(this,J,ze)),()=>m(this,J,ze)))}render(){let e=m(this,ae).value,t=m(this,ne).value??[],s=[...t.filter(i=>!i.system_generated).map(({id:i})=>`user:${i}`),...(m(this,Ne).value?.apps??[]).map(({name:i})=>`app:${i}`),"automations","voice","system"].map(i=>[i,z(i,t)]);return o`<div class="stack">
      <div class="row wrap">
        ${Object.entries({"":"All",allowed:"Allowed",denied:"Denied"}).map(([i,l])=>Be(l,i===this.outcome,()=>{this.outcome=i}))}
        ${Oe("Who",[["","Anybody"],...s],this.who,i=>{this.who=i})}
        ${this.jobId&&Be(`Job ${this.jobId} \xD7`,!0,()=>L(j("system","audit")))}
      </div>
      ${A(m(this,ae).error)}
      ${e&&o`<div class="card list">
          ${e.entries.length?p:F(nt,"No entries","Every change, denial and read of a secret is listed here. Try another filter.")}
          ${e.entries.map(i=>h(this,J,Ft).call(this,i))} ${m(this,re).render(e.cursor)}
        </div>`}
    </div>`}};re=new WeakMap,ne=new WeakMap,Ne=new WeakMap,ae=new WeakMap,J=new WeakSet,ze=function(){return m(this,re).at({job_id:this.jobId,who:this.who||void 0,outcome:this.outcome||void 0,limit:50})},Ft=function({at:e,who:t,syscall:s,scope:i,job_id:l,outcome:c,detail:a}){let d=Object.entries(a).map(([$,b])=>`${$}: ${typeof b=="string"?b:JSON.stringify(b)}`);return o`<div class="item">
      <div class="grow">
        <p>
          ${c==="denied"?o`<span class="badge failed">Denied</span>`:p}
          ${z(t,m(this,ne).value)} <code>${s}</code> ${l&&Ae(l)}
        </p>
        <p class="muted small">${[i,...d].filter(Boolean).join(" \xB7 ").slice(0,600)}</p>
      </div>
      <span class="end muted small">${K(this.hass,e)}</span>
    </div>`},B.styles=I,g([_()],B.prototype,"jobId",2),g([G()],B.prototype,"who",2),g([G()],B.prototype,"outcome",2),B=g([O("wcdcos-audit")],B);function Re(r){return JSON.parse(r,(n,e)=>{if(typeof e=="number"&&Math.abs(e)>Number.MAX_SAFE_INTEGER)throw new Error("A number in it is too large for a browser to keep exact. Write it in quotes.");return e})}var us=50,Te,Ue,Le,M,Vt,Dt,Je,ee=class extends S{constructor(){super(...arguments);f(this,M);f(this,Te,new w(this,[],()=>Y(this.hass)));f(this,Ue,new w(this,["jobs"],()=>u(this.hass,"messages.interfaces",{})));f(this,Le,new w(this,["messages"],()=>h(this,M,Vt).call(this),()=>this.chosen))}render(){let{value:e,error:t}=m(this,Le);if(!e)return A(t);let{channels:s,open:i,messages:l}=e,c=m(this,Ue).value?.interfaces.slice(0,us)??[];return o`<div class="columns menu">
      <div class="stack">
        <div class="card list">
          ${s.map(({channel:a,messages:d})=>o`<div class="item">
              <a class="cover grow clip" href=${j("system","channels",a)} aria-current=${a===i}>${a}</a>
              <span class="muted small">${je(this.hass,d)}</span>
            </div>`)}
          <footer><button @click=${()=>h(this,M,Je).call(this,i)}>${E(qe)}Publish</button></footer>
        </div>
        ${c.length?o`<div class="card list"><header><h4>Jobs that accept messages</h4></header>${c.map(a=>h(this,M,Dt).call(this,a))}</div>`:p}
      </div>
      <div class="card list">
        ${l.length?p:F(tt,"No messages","Publish one here, with the action wcdcos.publish_message, or from an app.")}
        ${l.map(({sender:a,at:d,message:$})=>o`<div class="padded">
            ${x(`${K(this.hass,d)} \xB7 ${z(a,m(this,Te).value)}`,ie($))}
          </div>`)}
      </div>
    </div>`}};Te=new WeakMap,Ue=new WeakMap,Le=new WeakMap,M=new WeakSet,Vt=async function(){let{channels:e=[]}=await u(this.hass,"messages.channels",{}),t=this.chosen??e[0]?.channel,{messages:s=[]}=t?await u(this.hass,"messages.channels",{channel:t}):{};return{channels:e,open:t,messages:s}},Dt=function({job_id:e,channel:t,accepts:s,...i}){return o`<div class="item">
      <div class="grow"><p>${i.function} ${Ae(e)}</p><p class="muted small">${Object.keys(s).join(", ")}</p></div>
      ${R(qe,`Send a message to ${e}`,()=>h(this,M,Je).call(this,t,s))}
    </div>`},Je=function(e="",t){v(this,{title:"Publish a message",body:o`<label>Channel <input name="channel" required .value=${e} /></label>
        ${t&&x("It accepts",ie(t))}
        <label>Message as JSON <textarea name="text" rows="6" spellcheck="false">{}</textarea></label>`,confirm:"Publish",submit:async({channel:s="",text:i=""})=>u(this.hass,"messages.publish",{channel:s,message:Re(i)})})},ee.styles=I,g([_()],ee.prototype,"chosen",2),ee=g([O("wcdcos-channels")],ee);var le,ce,P,Fe,We,Ht,Xe,Mt,C=class extends S{constructor(){super(...arguments);f(this,P);this.scope="";this.collection="";this.search="";f(this,le,new Q(this));f(this,ce,new w(this,["documents"],()=>yt(this.hass,m(this,P,We)),()=>m(this,P,We)))}render(){let e=m(this,ce).value,t=this.search?"Try other words.":"Add one here, or with the action wcdcos.put_document.";return o`<div class="stack">
      <div class="row">
        ${xe(`Search ${this.collection}`,s=>{this.search=s})}
        <button class="primary" @click=${()=>h(this,P,Xe).call(this)}>${E(X)}Add</button>
      </div>
      ${A(m(this,ce).error)}
      ${e&&o`<div class="card list">
          ${e.documents.length?p:F(ve,"No documents",t)}
          ${e.documents.map((s,i)=>h(this,P,Ht).call(this,s,e.versions[i]??0))}
          ${m(this,le).render(e.cursor,e.total?D(this.hass,e.total,"document"):"")}
        </div>`}
    </div>`}};le=new WeakMap,ce=new WeakMap,P=new WeakSet,Fe=function(){return{scope:this.scope,collection:this.collection}},We=function(){return m(this,le).at({...m(this,P,Fe),search:this.search,limit:50,with_total:!0})},Ht=function(e,t){let{id:s,...i}=e;return o`<div class="item">
      <div class="grow">
        <button class="cover clip" @click=${()=>h(this,P,Xe).call(this,e,t)}>${s}</button>
        <div class="clip muted"><code>${JSON.stringify(i).slice(0,300)}</code></div>
      </div>
      ${R(q,`Delete ${s}`,()=>h(this,P,Mt).call(this,s,t))}
    </div>`},Xe=function(e,t=0){let{id:s,...i}=e??{id:void 0};v(this,{title:s??"New document",body:o`${s?p:o`<label>Id <input name="id" required /></label>`}
        <label>Data as JSON <textarea name="text" rows="16" spellcheck="false" .value=${JSON.stringify(i,null,2)}></textarea></label>`,confirm:"Save",submit:async({id:l=s??"",text:c=""})=>{let a=Re(c);if(Object.hasOwn(Object(a),"id")&&Object(a).id!==l)throw new Error(`The field "id" holds the document's own id, "${l}", so its value would be lost. Give the field another name.`);await u(this.hass,"documents.put",{...m(this,P,Fe),id:l,data:a,if_version:t})}})},Mt=function(e,t){v(this,{title:`Delete ${e}?`,body:o`<p>This cannot be undone.</p>`,confirm:"Delete",danger:!0,submit:()=>u(this.hass,"documents.delete",{...m(this,P,Fe),id:e,if_version:t})})},C.styles=I,g([_()],C.prototype,"scope",2),g([_()],C.prototype,"collection",2),g([G()],C.prototype,"search",2),C=g([O("wcdcos-document-list")],C);var qt=512*1024;async function Bt(r,n){let{hass:e}=r,{size:t,sha256:s}=await u(e,"files.open",n);if(t>qt)throw new Error("This file is too large to edit here. Download it.");let i=Uint8Array.from(atob(await u(e,"files.read",{...n,offset:0,sha256:s})),c=>c.charCodeAt(0)),l=new TextDecoder("utf-8",{ignoreBOM:!0}).decode(i);if(l.includes("\uFFFD")||l.includes("\0"))throw new Error("This file is not UTF-8 text. Download it.");await v(r,{title:n.path,body:o`<label>Content <textarea name="text" rows="18" spellcheck="false" .value=${l}></textarea></label>`,confirm:"Save",async submit({text:c=""}){let a=new TextEncoder().encode(c.replace(/\r?\n/g,l.includes(`\r
`)?`\r
`:`
`));if(a.length>4*qt)throw new Error("This is too much text to save here. Upload it as a file.");if((await u(e,"files.open",n)).sha256!==s)throw new Error("The file has changed since you opened it. Copy your changes and open it again.");let d=btoa(Array.from(a,b=>String.fromCharCode(b)).join("")),$=await u(e,"files.stage",{scope:n.scope,data:d});await u(e,"files.write",{...n,upload:$})}})}var Ke=50,de,me,V,Ct,Gt,zt,Jt,W=class extends S{constructor(){super(...arguments);f(this,V);this.scope="";this.search="";f(this,de,new Q(this));f(this,me,new w(this,["files"],()=>h(this,V,Ct).call(this)))}render(){let e=m(this,me).value?.filter(({path:s})=>s.toLowerCase().includes(this.search.toLowerCase())),t=Number(m(this,de).at({search:this.search}).cursor??0);return o`<div class="stack">
      <div class="row">
        ${xe("Search file names",s=>{this.search=s})}
        <button class="primary" @click=${()=>vt(s=>h(this,V,zt).call(this,s))}>${E(ct)}Upload</button>
      </div>
      ${A(m(this,me).error)}
      ${e&&o`<div class="card list">
          ${e.length?p:F(we,"No files",this.search?"Try other words.":"Upload one, or let a job write one.")}
          ${e.slice(t,t+Ke).map(s=>h(this,V,Gt).call(this,s))}
          ${m(this,de).render(e[t+Ke]&&String(t+Ke),e.length?D(this.hass,e.length,"file"):"")}
        </div>`}
    </div>`}};de=new WeakMap,me=new WeakMap,V=new WeakSet,Ct=async function(){let e=[],t;do{let s=await u(this.hass,"files.list",{scope:this.scope,cursor:t});e.push(...s.files),t=s.cursor??void 0}while(t);return e},Gt=function({path:e,size:t,modified:s}){let{hass:i,scope:l}=this;return o`<div class="item">
      <div class="grow">
        <button class="cover clip" @click=${()=>this.attempt(()=>Bt(this,{scope:l,path:e}))}>${e}</button>
        <div class="muted small">${ht(i,t)} · ${K(i,s*1e3)}</div>
      </div>
      ${R(Ye,`Download ${e}`,()=>this.attempt(()=>$t(i,l,e)))}
      ${R(q,`Delete ${e}`,()=>h(this,V,Jt).call(this,e))}
    </div>`},zt=function(e){let t=new Set(e);v(this,{title:`Upload ${D(this.hass,e.length,"file")}`,body:o`<label>Folder <input name="folder" placeholder="None" /></label>`,confirm:"Upload",submit:async({folder:s=""})=>{for(let i of t)await gt(this.hass,this.scope,s.trim(),i),t.delete(i)}})},Jt=function(e){v(this,{title:`Delete ${e}?`,body:o`<p>This cannot be undone.</p>`,confirm:"Delete",danger:!0,submit:()=>u(this.hass,"files.delete",{scope:this.scope,path:e})})},W.styles=I,g([_()],W.prototype,"scope",2),g([G()],W.prototype,"search",2),W=g([O("wcdcos-file-list")],W);var Ve,De,N,pe,Wt,Xt,Kt,te=class extends S{constructor(){super(...arguments);f(this,N);this.path=[];f(this,Ve,new w(this,["apps"],()=>u(this.hass,"apps.list",{})));f(this,De,new w(this,["documents"],()=>h(this,N,Wt).call(this),()=>m(this,N,pe)))}render(){let[e,{value:t,error:s}]=[m(this,N,pe),m(this,De)],i=t?.scope===e?t.collections:void 0,[,l,c]=this.path,a=l==="files"?void 0:c??i?.[0]?.name,d=m(this,Ve).value?.apps.map(k=>`app:${k.name}`)??[],$=[...new Set(["app:home",...d,e])].map(k=>[k,k]),b=(k,ge,ss,is,Qe)=>o`<div class="item" style="min-height: 44px">
        <span class="muted">${E(k)}</span>
        <a class="cover grow clip" href=${j("system","data",e,...ss)} aria-current=${is}>${ge}</a>
        <span class="muted small">${Qe===void 0?"":je(this.hass,Qe)}</span>
      </div>`;return o`<div class="columns menu">
      <div class="stack">
        ${Oe("Scope",[...$,["","Another scope\u2026"]],e,k=>h(this,N,Xt).call(this,k))}
        <div class="card list">
          ${b(we,"Files",["files"],!a)}
          ${i?.map(k=>b(ve,k.name,["documents",k.name],k.name===a,k.documents))}
          <footer><button @click=${h(this,N,Kt)}>${E(X)}New collection</button></footer>
        </div>
      </div>
      ${i?ut(`${e}/${a}`,a?o`<wcdcos-document-list .hass=${this.hass} .scope=${e} .collection=${a}></wcdcos-document-list>`:o`<wcdcos-file-list .hass=${this.hass} .scope=${e}></wcdcos-file-list>`):A(s)}
    </div>`}};Ve=new WeakMap,De=new WeakMap,N=new WeakSet,pe=function(){return this.path[0]??"app:home"},Wt=async function(){let e=m(this,N,pe),t=await be(this.hass,"documents.read",e);return{scope:e,collections:t?(await u(this.hass,"documents.collections",{scope:e})).collections:[]}},Xt=async function(e){if(e)return L(j("system","data",e));await v(this,{title:"Open a scope",body:o`<label>Scope <input name="scope" required placeholder="app:garden, pipeline:p12 or process:j12" /></label>`,confirm:"Open",submit:async({scope:t=""})=>L(j("system","data",t.trim()))}),this.requestUpdate()},Kt=function(){v(this,{title:"New collection",body:o`<label>Name <input name="name" required /><span class="muted small">It exists once it has a document.</span></label>`,confirm:"Open",submit:async({name:e=""})=>L(j("system","data",m(this,N,pe),"documents",e.trim()))})},te.styles=I,g([_({attribute:!1})],te.prototype,"path",2),te=g([O("wcdcos-data")],te);var fs={admins:"Home Assistant's administrators. They may do everything.",automations:"Actions that are called with no user.",users:"All other users of Home Assistant.",voice:"Assist, when the speaker is not known."},ue,He,fe,T,Qt,Yt,Zt,es,ts,he=class extends S{constructor(){super(...arguments);f(this,T);f(this,ue,new w(this,[],()=>Y(this.hass)));f(this,He,new w(this,["apps"],()=>u(this.hass,"apps.list",{})));f(this,fe,new w(this,[],()=>u(this.hass,"groups.list",{})))}render(){return o`<div class="stack">
      <div class="row">
        <p class="grow muted">A grant lets a group do one thing. Apps get theirs from app.yaml alone.</p>
        <button class="primary" @click=${h(this,T,Yt)}>${E(X)}New group</button>
      </div>
      ${A(m(this,fe).error)}
      <div class="tiles">${m(this,fe).value?.groups.map(e=>h(this,T,Qt).call(this,e))}</div>
    </div>`}};ue=new WeakMap,He=new WeakMap,fe=new WeakMap,T=new WeakSet,Qt=function({name:e,built_in:t,members:s,grants:i}){let{hass:l}=this,c=($,b,k)=>o`<div class="row"><p class="grow">${$}</p>${k&&R($e,`${b}: ${$}`,()=>this.attempt(k))}</div>`,a=i.map(({capability:$,target:b,built_in:k})=>c(bt($,b),"Revoke",k?void 0:()=>u(l,"groups.revoke",{group:e,capability:$,target:b}))),d=s.map($=>c(z(`user:${$}`,m(this,ue).value),"Remove",()=>u(l,"groups.remove_member",{group:e,user:$})));return o`<section class="card padded stack" aria-label=${e}>
      <div class="row">
        <h3 class="grow">${e}</h3>
        ${t?o`<span class="badge">Built in</span>`:R(q,`Delete ${e}`,()=>h(this,T,Zt).call(this,e))}
      </div>
      ${t?o`<p class="muted">${fs[e]}</p>`:p}
      ${d.length?x("Members",d):p}
      ${a.length?x("May",a):p}
      <div class="row" style="margin-top: auto">
        ${t?p:o`<button @click=${()=>h(this,T,es).call(this,e)}>Add member</button>`}
        ${e==="admins"?p:o`<button @click=${()=>h(this,T,ts).call(this,e)}>Add grant</button>`}
      </div>
    </section>`},Yt=function(){v(this,{title:"New group",body:o`<label>Name <input name="group" required placeholder="family" /></label>`,confirm:"Create",submit:({group:e=""})=>u(this.hass,"groups.create",{group:e})})},Zt=function(e){v(this,{title:`Delete ${e}?`,body:o`<p>Its members lose its grants.</p>`,confirm:"Delete",danger:!0,submit:()=>u(this.hass,"groups.delete",{group:e})})},es=function(e){let t=m(this,ue).value?.filter(s=>!s.system_generated)??[];v(this,{title:`Add to ${e}`,body:o`<label>User <select name="user">${t.map(({id:s,name:i})=>o`<option value=${s}>${i}</option>`)}</select></label>`,confirm:"Add",submit:({user:s=""})=>u(this.hass,"groups.add_member",{group:e,user:s})})},ts=function(e){let s=(m(this,He).value?.apps??[]).flatMap(({name:i,exports:l})=>[`app:${i}`,...Object.keys(l).map(c=>`${i}.${c}`)]);v(this,{title:`Let ${e}`,body:o`<label>Capability <select name="capability">
          ${Object.entries(Ce).map(([i,l])=>o`<option value=${i}>${l.replace("{}","\u2026")}</option>`)}
        </select></label>
        <label>On <input name="target" list="targets" autocomplete="off" />
          <span class="muted small">A scope such as app:garden, an export, a channel, or * for all.</span>
        </label>
        <datalist id="targets">${["*",...s].map(i=>o`<option value=${i}></option>`)}</datalist>`,confirm:"Grant",submit:async({capability:i="",target:l=""})=>{let c=Ce[i]?.includes("{}");if(c&&!l.trim())throw new Error("Say what it is granted on.");await u(this.hass,"groups.grant",{group:e,capability:i,target:c?l.trim():"*"})}})},he.styles=I,he=g([O("wcdcos-groups")],he);var Me,se=class extends S{constructor(){super(...arguments);this.path=[];f(this,Me,new w(this,[],()=>be(this.hass,"audit.read")))}render(){let{hass:e}=this,t={apps:"Apps",data:"Data",channels:"Channels",...e.user.is_admin&&{groups:"Groups"},...(e.user.is_admin||m(this,Me).value)&&{audit:"Audit"}},[s="",...i]=this.path,l=Object.hasOwn(t,s)?s:"apps",c={apps:o`<wcdcos-apps .hass=${e} .chosen=${i[0]}></wcdcos-apps>`,data:o`<wcdcos-data .hass=${e} .path=${i}></wcdcos-data>`,channels:o`<wcdcos-channels .hass=${e} .chosen=${i[0]}></wcdcos-channels>`,groups:o`<wcdcos-groups .hass=${e}></wcdcos-groups>`,audit:o`<wcdcos-audit .hass=${e} .jobId=${i[0]}></wcdcos-audit>`};return o`<div class="page stack">${pt("system",t,l)}${c[l]}</div>`}};Me=new WeakMap,se.styles=I,g([_({attribute:!1})],se.prototype,"path",2),se=g([O("wcdcos-system")],se);export{se as System};
