import{a as K,b as L}from"./shared-2.js";import{a as et,b as tt,c as st}from"./shared-3.js";import{a as z,b as Ye}from"./shared-4.js";import{a as Ze}from"./shared-5.js";import{a as ye}from"./shared-8.js";import{a as b}from"./shared-9.js";import{a as j,b as x,c as we,d as te,f as Xe,j as B}from"./shared-10.js";import{B as W,D as Ge,F as Ie,G as We,M as Be,O as l,P as ge,Q as ve,S as ze,V as P,W as q,X as v,fa as N,ga as R,ha as _,ia as ee,ja as C,ka as Ke,l as Fe,la as $e,ma as be,n as ue,na as Ce,o as G,oa as Qe,p as He,pa as S,r as fe,v as Le,w as Ue,y as Je}from"./shared-11.js";import{a as u,b as a,c as d,e as h,g as i,k as f,o as k,p as E,q as H}from"./shared-12.js";var se={"jobs.read":"See the jobs of {}","jobs.cancel":"Cancel and retry the jobs of {}","documents.read":"Read the documents of {}","documents.insert":"Add documents to {}","documents.update":"Change the documents of {}","documents.delete":"Delete the documents of {}","documents.*":"Read, add, change and delete the documents of {}","files.read":"Read the files of {}","files.write":"Write the files of {}","files.delete":"Delete the files of {}","files.*":"Read, write and delete the files of {}",run:"Run {}",publish:"Publish messages on {}",receive:"Receive messages on {}",sequences:"Submit sequences of actions",queues:"Configure queues",approvals:"Answer approvals","audit.read":"Read the audit log"},_t={...se,actions:"Call the actions {}",targets:"Act only on {}",states:"Read the states of {}",events:"Wait for the events {}",models:"Ask AI models",approvals:"Ask people for approval"};function it(g,m){let e=/^(jobs|documents|files)\./.test(g)?"every app":"anything",s=m==="*"?e:m.replace(/^app:/,"the app ");return(se[g]??g).replace("{}",()=>s)}function ot({permissions:g,network:m,secrets:e}){let s=(t,r)=>(_t[t]??t).replace("{}",()=>r),o=Object.entries(g).flatMap(([t,r])=>{if(!Array.isArray(r))return r?[s(t,"")]:[];if(t==="app")return r.map(n=>s(n,"this app"));if(t==="pipeline")return r.map(n=>s(n,"the runs that it is part of"));let p=r.map(n=>n==="*"?"(all)":n).join(", ");return p||t==="targets"?[s(t,p||"(nothing)")]:[]});return m&&o.push("Reach the internet and your network"),e?.length&&o.push(`Read its secrets ${e.join(", ")}`),o}var rt;function at(){return rt??=(async()=>{if(customElements.get("ha-form")&&customElements.get("ha-selector"))return;if(!window.loadCardHelpers){let m=document.createElement("partial-panel-resolver"),e={cards:{component_name:"lovelace",url_path:"cards"}};await m._getRoutes(e).routes.cards?.load()}(await window.loadCardHelpers?.())?.createCardElement({type:"button"}),await(await customElements.whenDefined("hui-button-card")).getConfigElement()})(),rt}async function nt(g,m,e){let s=`run_${m}_${e}`,o=g.hass.services.wcdcos?.[s],t=Object.entries(o?.fields??{}).filter(([,c])=>c.selector).map(([c,$])=>({...$,name:c,label:$.name}));t.length&&await at();let r=Object.fromEntries(t.map(c=>[c.name,c.default])),p=c=>{r=c.detail.value};await b(g,{title:`Run ${m}.${e}`,body:i`<p>${o?.description}</p>
      <ha-form .hass=${g.hass} .schema=${t} .data=${r} @value-changed=${p}
        .computeLabel=${c=>c.label} .computeHelper=${c=>c.description}></ha-form>`,confirm:"Run",submit:()=>ve(g.hass,s,r)})&&q(P("jobs"))}function lt({problem:g,workers:m}){return m===void 0?f:g?i`<span class="badge failed">${g.blocks?"Cannot run":"Has a problem"}</span>`:m?i`<span class="badge running">Started</span>`:i`<span class="badge">Idle</span>`}var ke,M,ct,dt,mt,Q=class extends x{constructor(){super(...arguments);d(this,M);d(this,ke,new v(this,["apps","jobs"],()=>l(this.hass,"apps.list",{})))}render(){let{value:e,error:s}=a(this,ke),o=e?.apps.find(({name:t})=>t===this.chosen)??e?.apps[0];return e?o?i`<div class="columns menu">
      <div class="card list">
        ${e.apps.map(t=>i`<div class="item">
            <a class="cover grow clip" href=${P("system","apps",t.name)} aria-current=${t===o}>${t.name}</a>
            ${lt(t)}
          </div>`)}
        ${this.hass.user.is_admin?i`<footer><button @click=${()=>this.attempt(()=>ve(this.hass,"reload",{}))}>${N(Ge)}Reload apps</button></footer>`:f}
      </div>
      <div class="stack">${S(s)}${h(this,M,ct).call(this,o)}</div>
    </div>`:i`<div class="card">${_(Ue,"No app is open to you","An administrator can let you run an app's exports.")}</div>`:S(s)}};ke=new WeakMap,M=new WeakSet,ct=function(e){let{manifest:s}=e,o=Object.entries(e.exports);return i`
      <div class="card padded stack">
        <div class="row"><h2>${e.name}</h2>${lt(e)}</div>
        ${S(e.problem?.message)}
        ${e.name==="home"?i`<p>Owns the documents and sequences of automations. A sequence runs with the rights of whoever submitted it.</p>`:f}
        ${s?.description?i`<p>${s.description}</p>`:f}
        ${s&&e.name!=="home"?h(this,M,dt).call(this,e,s):f}
        ${h(this,M,mt).call(this,e)}
        ${s?i`<a href=${P("system","data",`app:${e.name}`)}>Its documents and files</a>`:f}
      </div>
      ${o.length?i`<div class="card list">
              <header><h3>Exports</h3></header>
              ${o.map(([t,{kind:r,description:p,allow:n}])=>i`<div class="item">
                  <div class="grow">
                    <p>${t} <span class="muted small">${r} · for ${n.join(", ")}</span></p>
                    <p class="muted small">${p}</p>
                  </div>
                  ${R(Je,`Run ${t}`,()=>this.attempt(()=>nt(this,e.name,t)))}
                </div>`)}
            </div>`:f}`},dt=function(e,s){let o=ot(s),t=i`<span class="muted">Not set</span>`,r=Object.entries(s.settings).map(([c,{name:$}])=>{let w=e.settings?.[c];return[$??c,w==null?t:typeof w=="string"?w:JSON.stringify(w)]}),p=s.secrets.map(c=>[`Secret ${c}`,e.secrets_set?.includes(c)?"Set":t]),n=[...r,...p];return i`
      ${C("It may",o.length?i`<ul>${o.map(c=>i`<li>${c}</li>`)}</ul>`:i`<p>Do nothing but compute.</p>`)}
      ${n.length?C("Settings",i`${Ke(Object.fromEntries(n))}<a href=${ze}>Change the settings</a>`):f}
      ${s.requirements.length?C("Packages",i`<code>${s.requirements.join("  \xB7  ")}</code>`):f}`},mt=function({functions:e={}}){let s=Object.entries(e).filter(([,{accepts:t}])=>Object.keys(t??{}).length),o=s.map(([t,{accepts:r}])=>i`<details><summary>${t}: ${Object.keys(r??{}).join(", ")}</summary>${ee(r)}</details>`);return s.length?C("Messages that its jobs accept",o):f},Q.styles=j,u([E()],Q.prototype,"chosen",2),Q=u([k("wcdcos-apps")],Q);var ie,oe,Se,re,U,_e,pt,V=class extends x{constructor(){super(...arguments);d(this,U);this.who="";this.outcome="";d(this,ie,new z(this));d(this,oe,new v(this,[],()=>K(this.hass)));d(this,Se,new v(this,["apps"],()=>l(this.hass,"apps.list",{})));d(this,re,new v(this,["jobs","documents","files","messages"],()=>l(this.hass,"audit.list",a(this,U,_e)),()=>a(this,U,_e)))}render(){let e=a(this,re).value,s=a(this,oe).value??[],o=[...s.filter(t=>!t.system_generated).map(({id:t})=>`user:${t}`),...(a(this,Se).value?.apps??[]).map(({name:t})=>`app:${t}`),"automations","voice","system"].map(t=>[t,L(t,s)]);return i`<div class="stack">
      <div class="row wrap">
        ${Object.entries({"":"All",allowed:"Allowed",denied:"Denied"}).map(([t,r])=>Ce(r,t===this.outcome,()=>{this.outcome=t}))}
        ${be("Who",[["","Anybody"],...o],this.who,t=>{this.who=t})}
        ${this.jobId&&Ce(`Job ${this.jobId} \xD7`,!0,()=>q(P("system","audit")))}
      </div>
      ${S(a(this,re).error)}
      ${e&&i`<div class="card list">
          ${e.entries.length?f:_(We,"No entries","Every change, denial and read of a secret is listed here. Try another filter.")}
          ${e.entries.map(t=>h(this,U,pt).call(this,t))} ${a(this,ie).render(e.cursor)}
        </div>`}
    </div>`}};ie=new WeakMap,oe=new WeakMap,Se=new WeakMap,re=new WeakMap,U=new WeakSet,_e=function(){return a(this,ie).at({job_id:this.jobId,who:this.who||void 0,outcome:this.outcome||void 0,limit:50})},pt=function({at:e,who:s,syscall:o,scope:t,job_id:r,outcome:p,detail:n}){let c=Object.entries(n).map(([$,w])=>`${$}: ${typeof w=="string"?w:JSON.stringify(w)}`);return i`<div class="item">
      <div class="grow">
        <p>
          ${p==="denied"?i`<span class="badge failed">Denied</span>`:f}
          ${L(s,a(this,oe).value)} <code>${o}</code> ${r&&ye(r)}
        </p>
        <p class="muted small">${[t,...c].filter(Boolean).join(" \xB7 ").slice(0,600)}</p>
      </div>
      <span class="end muted small">${B(this.hass,e)}</span>
    </div>`},V.styles=j,u([E()],V.prototype,"jobId",2),u([H()],V.prototype,"who",2),u([H()],V.prototype,"outcome",2),V=u([k("wcdcos-audit")],V);var Tt=50,je,xe,Oe,D,ht,ut,Te,X=class extends x{constructor(){super(...arguments);d(this,D);d(this,je,new v(this,[],()=>K(this.hass)));d(this,xe,new v(this,["jobs"],()=>l(this.hass,"messages.interfaces",{})));d(this,Oe,new v(this,["messages"],()=>h(this,D,ht).call(this),()=>this.chosen))}render(){let{value:e,error:s}=a(this,Oe);if(!e)return S(s);let{channels:o,open:t,messages:r}=e,p=a(this,xe).value?.interfaces.slice(0,Tt)??[];return i`<div class="columns menu">
      <div class="stack">
        <div class="card list">
          ${o.map(({channel:n,messages:c})=>i`<div class="item">
              <a class="cover grow clip" href=${P("system","channels",n)} aria-current=${n===t}>${n}</a>
              <span class="muted small">${we(this.hass,c)}</span>
            </div>`)}
          <footer><button @click=${()=>h(this,D,Te).call(this,t)}>${N(Ie)}Publish</button></footer>
        </div>
        ${p.length?i`<div class="card list"><header><h4>Jobs that accept messages</h4></header>${p.map(n=>h(this,D,ut).call(this,n))}</div>`:f}
      </div>
      <div class="card list">
        ${r.length?f:_(Le,"No messages","Publish one here, with the action wcdcos.publish_message, or from an app.")}
        ${r.map(({sender:n,at:c,message:$})=>i`<div class="padded">
            ${C(`${B(this.hass,c)} \xB7 ${L(n,a(this,je).value)}`,ee($))}
          </div>`)}
      </div>
    </div>`}};je=new WeakMap,xe=new WeakMap,Oe=new WeakMap,D=new WeakSet,ht=async function(){let{channels:e=[]}=await l(this.hass,"messages.channels",{}),s=this.chosen??e[0]?.channel,{messages:o=[]}=s?await l(this.hass,"messages.channels",{channel:s}):{};return{channels:e,open:s,messages:o}},ut=function({job_id:e,channel:s,accepts:o,...t}){return i`<div class="item">
      <div class="grow"><p>${t.function} ${ye(e)}</p><p class="muted small">${Object.keys(o).join(", ")}</p></div>
      ${R(Ie,`Send a message to ${e}`,()=>h(this,D,Te).call(this,s,o))}
    </div>`},Te=function(e="",s){b(this,{title:"Publish a message",body:i`<label>Channel <input name="channel" required .value=${e} /></label>
        ${s&&C("It accepts",ee(s))}
        <label>Message as JSON <textarea name="text" rows="6" spellcheck="false">{}</textarea></label>`,confirm:"Publish",submit:async({channel:o="",text:t=""})=>l(this.hass,"messages.publish",{channel:o,message:JSON.parse(t)})})},X.styles=j,u([E()],X.prototype,"chosen",2),X=u([k("wcdcos-channels")],X);function Dt(g,m){if(Number.isInteger(m)&&!Number.isSafeInteger(m))throw new Error("A number in it is too large for a browser to keep exact. Write it in quotes.");return m}var ae,ne,O,Ee,De,ft,qe,gt,F=class extends x{constructor(){super(...arguments);d(this,O);this.scope="";this.collection="";this.search="";d(this,ae,new z(this));d(this,ne,new v(this,["documents"],()=>Ze(this.hass,a(this,O,De)),()=>a(this,O,De)))}render(){let e=a(this,ne).value,s=this.search?"Try other words.":"Add one here, or with the action wcdcos.put_document.";return i`<div class="stack">
      <div class="row">
        ${$e(`Search ${this.collection}`,o=>{this.search=o})}
        <button class="primary" @click=${()=>h(this,O,qe).call(this)}>${N(W)}Add</button>
      </div>
      ${S(a(this,ne).error)}
      ${e&&i`<div class="card list">
          ${e.documents.length?f:_(ue,"No documents",s)}
          ${e.documents.map((o,t)=>h(this,O,ft).call(this,o,e.versions[t]??0))}
          ${a(this,ae).render(e.cursor,e.total?te(this.hass,e.total,"document"):"")}
        </div>`}
    </div>`}};ae=new WeakMap,ne=new WeakMap,O=new WeakSet,Ee=function(){return{scope:this.scope,collection:this.collection}},De=function(){return a(this,ae).at({...a(this,O,Ee),search:this.search,limit:50,with_total:!0})},ft=function(e,s){let{id:o,...t}=e;return i`<div class="item">
      <div class="grow">
        <button class="cover clip" @click=${()=>h(this,O,qe).call(this,e,s)}>${o}</button>
        <div class="clip muted"><code>${JSON.stringify(t).slice(0,300)}</code></div>
      </div>
      ${R(G,`Delete ${o}`,()=>h(this,O,gt).call(this,o,s))}
    </div>`},qe=function(e,s=0){let{id:o,...t}=e??{id:void 0};b(this,{title:o??"New document",body:i`${o?f:i`<label>Id <input name="id" required /></label>`}
        <label>Data as JSON <textarea name="text" rows="16" spellcheck="false" .value=${JSON.stringify(t,null,2)}></textarea></label>`,confirm:"Save",submit:async({id:r="",text:p=""})=>l(this.hass,"documents.put",{...a(this,O,Ee),id:o??r,data:JSON.parse(p,Dt),if_version:s})})},gt=function(e,s){b(this,{title:`Delete ${e}?`,body:i`<p>This cannot be undone.</p>`,confirm:"Delete",danger:!0,submit:()=>l(this.hass,"documents.delete",{...a(this,O,Ee),id:e,if_version:s})})},F.styles=j,u([E()],F.prototype,"scope",2),u([E()],F.prototype,"collection",2),u([H()],F.prototype,"search",2),F=u([k("wcdcos-document-list")],F);var vt=512*1024;async function $t(g,m){let{hass:e}=g,{size:s,sha256:o}=await l(e,"files.open",m);if(s>vt)throw new Error("This file is too large to edit here. Download it.");let t=Uint8Array.from(atob(await l(e,"files.read",{...m,offset:0,sha256:o})),p=>p.charCodeAt(0)),r=new TextDecoder("utf-8",{ignoreBOM:!0}).decode(t);if(r.includes("\uFFFD")||r.includes("\0"))throw new Error("This file is not UTF-8 text. Download it.");await b(g,{title:m.path,body:i`<label>Content <textarea name="text" rows="18" spellcheck="false" .value=${r}></textarea></label>`,confirm:"Save",async submit({text:p=""}){let n=new TextEncoder().encode(p.replace(/\r?\n/g,r.includes(`\r
`)?`\r
`:`
`));if(n.length>4*vt)throw new Error("This is too much text to save here. Upload it as a file.");if((await l(e,"files.open",m)).sha256!==o)throw new Error("The file has changed since you opened it. Copy your changes and open it again.");let c=btoa(Array.from(n,w=>String.fromCharCode(w)).join("")),$=await l(e,"files.stage",{scope:m.scope,data:c});await l(e,"files.write",{...m,upload:$})}})}var Me=50,le,ce,T,bt,wt,yt,kt,J=class extends x{constructor(){super(...arguments);d(this,T);this.scope="";this.search="";d(this,le,new z(this));d(this,ce,new v(this,["files"],()=>h(this,T,bt).call(this)))}render(){let e=a(this,ce).value?.filter(({path:o})=>o.toLowerCase().includes(this.search.toLowerCase())),s=Number(a(this,le).at({search:this.search}).cursor??0);return i`<div class="stack">
      <div class="row">
        ${$e("Search file names",o=>{this.search=o})}
        <button class="primary" @click=${()=>st(o=>h(this,T,yt).call(this,o))}>${N(Be)}Upload</button>
      </div>
      ${S(a(this,ce).error)}
      ${e&&i`<div class="card list">
          ${e.length?f:_(fe,"No files",this.search?"Try other words.":"Upload one, or let a job write one.")}
          ${e.slice(s,s+Me).map(o=>h(this,T,wt).call(this,o))}
          ${a(this,le).render(e[s+Me]&&String(s+Me),e.length?te(this.hass,e.length,"file"):"")}
        </div>`}
    </div>`}};le=new WeakMap,ce=new WeakMap,T=new WeakSet,bt=async function(){let e=[],s;do{let o=await l(this.hass,"files.list",{scope:this.scope,cursor:s});e.push(...o.files),s=o.cursor??void 0}while(s);return e},wt=function({path:e,size:s,modified:o}){let{hass:t,scope:r}=this;return i`<div class="item">
      <div class="grow">
        <button class="cover clip" @click=${()=>this.attempt(()=>$t(this,{scope:r,path:e}))}>${e}</button>
        <div class="muted small">${Xe(t,s)} · ${B(t,o*1e3)}</div>
      </div>
      ${R(He,`Download ${e}`,()=>this.attempt(()=>tt(t,r,e)))}
      ${R(G,`Delete ${e}`,()=>h(this,T,kt).call(this,e))}
    </div>`},yt=function(e){let s=new Set(e);b(this,{title:`Upload ${te(this.hass,e.length,"file")}`,body:i`<label>Folder <input name="folder" placeholder="None" /></label>`,confirm:"Upload",submit:async({folder:o=""})=>{for(let t of s)await et(this.hass,this.scope,o.trim(),t),s.delete(t)}})},kt=function(e){b(this,{title:`Delete ${e}?`,body:i`<p>This cannot be undone.</p>`,confirm:"Delete",danger:!0,submit:()=>l(this.hass,"files.delete",{scope:this.scope,path:e})})},J.styles=j,u([E()],J.prototype,"scope",2),u([H()],J.prototype,"search",2),J=u([k("wcdcos-file-list")],J);var Pe,Ne,A,de,St,jt,xt,Y=class extends x{constructor(){super(...arguments);d(this,A);this.path=[];d(this,Pe,new v(this,["apps"],()=>l(this.hass,"apps.list",{})));d(this,Ne,new v(this,["documents"],()=>h(this,A,St).call(this),()=>a(this,A,de)))}render(){let[e,{value:s,error:o}]=[a(this,A,de),a(this,Ne)],t=s?.scope===e?s.collections:void 0,[,r,p]=this.path,n=r==="files"?void 0:p??t?.[0]?.name,c=a(this,Pe).value?.apps.map(y=>`app:${y.name}`)??[],$=[...new Set(["app:home",...c,e])].map(y=>[y,y]),w=(y,Rt,It,Ct,Ve)=>i`<div class="item" style="min-height: 44px">
        <span class="muted">${N(y)}</span>
        <a class="cover grow clip" href=${P("system","data",e,...It)} aria-current=${Ct}>${Rt}</a>
        <span class="muted small">${Ve===void 0?"":we(this.hass,Ve)}</span>
      </div>`;return i`<div class="columns menu">
      <div class="stack">
        ${be("Scope",[...$,["","Another scope\u2026"]],e,y=>h(this,A,jt).call(this,y))}
        <div class="card list">
          ${w(fe,"Files",["files"],!n)}
          ${t?.map(y=>w(ue,y.name,["documents",y.name],y.name===n,y.documents))}
          <footer><button @click=${h(this,A,xt)}>${N(W)}New collection</button></footer>
        </div>
      </div>
      ${t?Ye(`${e}/${n}`,n?i`<wcdcos-document-list .hass=${this.hass} .scope=${e} .collection=${n}></wcdcos-document-list>`:i`<wcdcos-file-list .hass=${this.hass} .scope=${e}></wcdcos-file-list>`):S(o)}
    </div>`}};Pe=new WeakMap,Ne=new WeakMap,A=new WeakSet,de=function(){return this.path[0]??"app:home"},St=async function(){let e=a(this,A,de),s=await ge(this.hass,"documents.read",e);return{scope:e,collections:s?(await l(this.hass,"documents.collections",{scope:e})).collections:[]}},jt=async function(e){if(e)return q(P("system","data",e));await b(this,{title:"Open a scope",body:i`<label>Scope <input name="scope" required placeholder="app:garden, pipeline:p12 or process:j12" /></label>`,confirm:"Open",submit:async({scope:s=""})=>q(P("system","data",s.trim()))}),this.requestUpdate()},xt=function(){b(this,{title:"New collection",body:i`<label>Name <input name="name" required /><span class="muted small">It exists once it has a document.</span></label>`,confirm:"Open",submit:async({name:e=""})=>q(P("system","data",a(this,A,de),"documents",e.trim()))})},Y.styles=j,u([E({attribute:!1})],Y.prototype,"path",2),Y=u([k("wcdcos-data")],Y);var qt={admins:"Home Assistant's administrators. They may do everything.",automations:"Actions that are called with no user.",users:"All other users of Home Assistant.",voice:"Assist, when the speaker is not known."},pe,Ae,he,I,Ot,Et,Pt,Nt,At,me=class extends x{constructor(){super(...arguments);d(this,I);d(this,pe,new v(this,[],()=>K(this.hass)));d(this,Ae,new v(this,["apps"],()=>l(this.hass,"apps.list",{})));d(this,he,new v(this,[],()=>l(this.hass,"groups.list",{})))}render(){return i`<div class="stack">
      <div class="row">
        <p class="grow muted">A grant lets a group do one thing. Apps get theirs from app.yaml alone.</p>
        <button class="primary" @click=${h(this,I,Et)}>${N(W)}New group</button>
      </div>
      ${S(a(this,he).error)}
      <div class="tiles">${a(this,he).value?.groups.map(e=>h(this,I,Ot).call(this,e))}</div>
    </div>`}};pe=new WeakMap,Ae=new WeakMap,he=new WeakMap,I=new WeakSet,Ot=function({name:e,built_in:s,members:o,grants:t}){let{hass:r}=this,p=($,w,y)=>i`<div class="row"><p class="grow">${$}</p>${y&&R(Fe,`${w}: ${$}`,()=>this.attempt(y))}</div>`,n=t.map(({capability:$,target:w,built_in:y})=>p(it($,w),"Revoke",y?void 0:()=>l(r,"groups.revoke",{group:e,capability:$,target:w}))),c=o.map($=>p(L(`user:${$}`,a(this,pe).value),"Remove",()=>l(r,"groups.remove_member",{group:e,user:$})));return i`<section class="card padded stack" aria-label=${e}>
      <div class="row">
        <h3 class="grow">${e}</h3>
        ${s?i`<span class="badge">Built in</span>`:R(G,`Delete ${e}`,()=>h(this,I,Pt).call(this,e))}
      </div>
      ${s?i`<p class="muted">${qt[e]}</p>`:f}
      ${c.length?C("Members",c):f}
      ${n.length?C("May",n):f}
      <div class="row" style="margin-top: auto">
        ${s?f:i`<button @click=${()=>h(this,I,Nt).call(this,e)}>Add member</button>`}
        ${e==="admins"?f:i`<button @click=${()=>h(this,I,At).call(this,e)}>Add grant</button>`}
      </div>
    </section>`},Et=function(){b(this,{title:"New group",body:i`<label>Name <input name="group" required placeholder="family" /></label>`,confirm:"Create",submit:({group:e=""})=>l(this.hass,"groups.create",{group:e})})},Pt=function(e){b(this,{title:`Delete ${e}?`,body:i`<p>Its members lose its grants.</p>`,confirm:"Delete",danger:!0,submit:()=>l(this.hass,"groups.delete",{group:e})})},Nt=function(e){let s=a(this,pe).value?.filter(o=>!o.system_generated)??[];b(this,{title:`Add to ${e}`,body:i`<label>User <select name="user">${s.map(({id:o,name:t})=>i`<option value=${o}>${t}</option>`)}</select></label>`,confirm:"Add",submit:({user:o=""})=>l(this.hass,"groups.add_member",{group:e,user:o})})},At=function(e){let o=(a(this,Ae).value?.apps??[]).flatMap(({name:t,exports:r})=>[`app:${t}`,...Object.keys(r).map(p=>`${t}.${p}`)]);b(this,{title:`Let ${e}`,body:i`<label>Capability <select name="capability">
          ${Object.entries(se).map(([t,r])=>i`<option value=${t}>${r.replace("{}","\u2026")}</option>`)}
        </select></label>
        <label>On <input name="target" list="targets" autocomplete="off" />
          <span class="muted small">A scope such as app:garden, an export, a channel, or * for all.</span>
        </label>
        <datalist id="targets">${["*",...o].map(t=>i`<option value=${t}></option>`)}</datalist>`,confirm:"Grant",submit:async({capability:t="",target:r=""})=>{let p=se[t]?.includes("{}");if(p&&!r.trim())throw new Error("Say what it is granted on.");await l(this.hass,"groups.grant",{group:e,capability:t,target:p?r.trim():"*"})}})},me.styles=j,me=u([k("wcdcos-groups")],me);var Re,Z=class extends x{constructor(){super(...arguments);this.path=[];d(this,Re,new v(this,[],()=>ge(this.hass,"audit.read")))}render(){let{hass:e}=this,s={apps:"Apps",data:"Data",channels:"Channels",...e.user.is_admin&&{groups:"Groups"},...(e.user.is_admin||a(this,Re).value)&&{audit:"Audit"}},[o="",...t]=this.path,r=Object.hasOwn(s,o)?o:"apps",p={apps:i`<wcdcos-apps .hass=${e} .chosen=${t[0]}></wcdcos-apps>`,data:i`<wcdcos-data .hass=${e} .path=${t}></wcdcos-data>`,channels:i`<wcdcos-channels .hass=${e} .chosen=${t[0]}></wcdcos-channels>`,groups:i`<wcdcos-groups .hass=${e}></wcdcos-groups>`,audit:i`<wcdcos-audit .hass=${e} .jobId=${t[0]}></wcdcos-audit>`};return i`<div class="page stack">${Qe("system",s,r)}${p[r]}</div>`}};Re=new WeakMap,Z.styles=j,u([E({attribute:!1})],Z.prototype,"path",2),Z=u([k("wcdcos-system")],Z);export{Z as System};
