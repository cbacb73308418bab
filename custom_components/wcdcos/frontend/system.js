import{a as X,b as G}from"./shared-1.js";import{a as is,b as De,c as os,d as rs}from"./shared-4.js";import{f as we}from"./shared-8.js";import{a as W}from"./shared-9.js";import{a as es,b as ss,c as ts}from"./shared-10.js";import{a as Ze}from"./shared-12.js";import{a as b}from"./shared-13.js";import{a as as}from"./shared-16.js";import{a as be,b as se,d as Ye,h as H,i as x,j}from"./shared-17.js";import{$a as We,Ba as ze,Bb as N,Cb as M,D as Je,Eb as f,J as he,Ja as Te,K as B,N as Ge,Na as He,Ob as P,Pb as I,Qb as D,Rb as ee,Sb as _,Tb as Ke,Ub as $e,Vb as ve,Wb as _e,Xb as Qe,Yb as S,Z as ue,a as h,b as r,c,e as m,hb as t,ka as Ue,lb as u,ob as k,pa as Le,pb as E,qb as J,ta as Be,ub as l,vb as fe,wb as ge,xa as z,yb as Xe}from"./shared-18.js";async function ns(v,g,e){let i=`run_${g}_${e}`,o=v.hass.services.wcdcos?.[i],s=Object.entries(o?.fields??{}).filter(([,n])=>n.selector).map(([n,$])=>({...$,name:n,label:$.name}));s.length&&await is();let a=Object.fromEntries(s.map(n=>[n.name,n.default])),p=n=>{a=n.detail.value};await b(v,{title:`Run ${g}.${e}`,body:t`<p>${o?.description}</p>
      <ha-form .hass=${v.hass} .schema=${s} .data=${a} @value-changed=${p}
        .computeLabel=${n=>n.label} .computeHelper=${n=>n.description}></ha-form>`,confirm:"Run",submit:()=>ge(v.hass,i,a)})&&M(N("jobs"))}function ls({problem:v,workers:g}){return g===void 0?u:v?t`<span class="badge failed">${v.blocks?"Cannot run":"Has a problem"}</span>`:g?t`<span class="badge running">Started</span>`:t`<span class="badge">Idle</span>`}var ye,V,cs,ds,ms,K=class extends j{constructor(){super(...arguments);c(this,V);c(this,ye,new f(this,["apps","jobs"],()=>l(this.hass,"apps.list",{})))}render(){let{value:e,error:i}=r(this,ye),o=e?.apps.find(({name:s})=>s===this.chosen)??e?.apps[0];return e?o?t`<div class="columns menu">
      <div class="card list">
        ${e.apps.map(s=>t`<div class="item">
            <a class="cover grow clip" href=${N("system","apps",s.name)} aria-current=${s===o}>${s.name}</a>
            ${ls(s)}
          </div>`)}
        ${this.hass.user.is_admin?t`<footer><button @click=${()=>this.attempt(()=>ge(this.hass,"reload",{}))}>${P(ze)}Reload apps</button></footer>`:u}
      </div>
      <div class="stack">${S(i)}${m(this,V,cs).call(this,o)}</div>
    </div>`:t`<div class="card">${D(Le,"No app is open to you","An administrator can let you run an app's exports.")}</div>`:S(i)}};ye=new WeakMap,V=new WeakSet,cs=function(e){let{manifest:i}=e,o=Object.entries(e.exports);return t`
      <div class="card padded stack">
        <div class="row"><h2>${e.name}</h2>${ls(e)}</div>
        ${S(e.problem?.message)}
        ${e.name==="home"?t`<p>Owns the documents and sequences of automations. A sequence runs with the rights of whoever submitted it.</p>`:u}
        ${i?.description?t`<p>${i.description}</p>`:u}
        ${i&&e.name!=="home"?m(this,V,ds).call(this,e,i):u}
        ${m(this,V,ms).call(this,e)}
        ${i?t`<a href=${N("system","data",`app:${e.name}`)}>Its documents and files</a>`:u}
      </div>
      ${o.length?t`<div class="card list">
              <header><h3>Exports</h3></header>
              ${o.map(([s,{kind:a,title:p,description:d,allow:n}])=>t`<div class="item">
                  <div class="grow">
                    <p>${p??s} <span class="muted small">${a}${p?` ${s}`:""} · for ${n.join(", ")}</span></p>
                    <p class="muted small">${d}</p>
                  </div>
                  ${I(Be,`Run ${s}`,()=>this.attempt(()=>ns(this,e.name,s)))}
                </div>`)}
            </div>`:u}`},ds=function(e,i){let o=rs(i),s=t`<span class="muted">Not set</span>`,a=Object.entries(i.settings).map(([n,{name:$}])=>{let w=e.settings?.[n];return[$??n,w==null?s:typeof w=="string"?w:JSON.stringify(w)]}),p=i.secrets.map(n=>[`Secret ${n}`,e.secrets_set?.includes(n)?"Set":s]),d=[...a,...p];return t`
      ${_("It may",o.length?t`<ul>${o.map(n=>t`<li>${n}</li>`)}</ul>`:t`<p>Do nothing but compute.</p>`)}
      ${d.length?_("Settings",t`${Ke(Object.fromEntries(d))}<a href=${Xe}>Change the settings</a>`):u}
      ${i.requirements.length?_("Packages",t`<code>${i.requirements.join("  \xB7  ")}</code>`):u}`},ms=function({functions:e={}}){let i=Object.entries(e).filter(([,{accepts:s}])=>Object.keys(s??{}).length),o=i.map(([s,{accepts:a}])=>t`<details><summary>${s}: ${Object.keys(a??{}).join(", ")}</summary>${ee(a)}</details>`);return i.length?_("Messages that its jobs accept",o):u},K.styles=x,h([E()],K.prototype,"chosen",2),K=h([k("wcdcos-apps")],K);var te,ie,ke,oe,U,Re,ps,C=class extends j{constructor(){super(...arguments);c(this,U);this.who="";this.outcome="";c(this,te,new W(this));c(this,ie,new f(this,[],()=>X(this.hass)));c(this,ke,new f(this,["apps"],()=>l(this.hass,"apps.list",{})));c(this,oe,new f(this,["jobs","documents","files","messages"],()=>l(this.hass,"audit.list",r(this,U,Re)),()=>r(this,U,Re)))}render(){let e=r(this,oe).value,i=r(this,ie).value??[],o=[...i.filter(s=>!s.system_generated).map(({id:s})=>`user:${s}`),...(r(this,ke).value?.apps??[]).map(({name:s})=>`app:${s}`),"automations","voice","system"].map(s=>[s,G(s,i)]);return t`<div class="stack">
      <div class="row wrap">
        ${Object.entries({"":"All",allowed:"Allowed",denied:"Denied"}).map(([s,a])=>_e(a,s===this.outcome,()=>{this.outcome=s}))}
        ${ve("Who",[["","Anybody"],...o],this.who,s=>{this.who=s})}
        ${this.jobId&&_e(`Job ${this.jobId} \xD7`,!0,()=>M(N("system","audit")))}
      </div>
      ${S(r(this,oe).error)}
      ${e&&t`<div class="card list">
          ${e.entries.length?u:D(He,"No entries","Every change, denial and read of a secret is listed here. Try another filter.")}
          ${e.entries.map(s=>m(this,U,ps).call(this,s))} ${r(this,te).render(e.cursor)}
        </div>`}
    </div>`}};te=new WeakMap,ie=new WeakMap,ke=new WeakMap,oe=new WeakMap,U=new WeakSet,Re=function(){return r(this,te).at({job_id:this.jobId,who:this.who||void 0,outcome:this.outcome||void 0,limit:50})},ps=function({at:e,who:i,syscall:o,scope:s,job_id:a,outcome:p,detail:d}){let n=Object.entries(d).map(([$,w])=>`${$}: ${typeof w=="string"?w:JSON.stringify(w)}`);return t`<div class="item">
      <div class="grow">
        <p>
          ${p==="denied"?t`<span class="badge failed">Denied</span>`:u}
          ${G(i,r(this,ie).value)} <code>${o}</code> ${a&&we(a)}
        </p>
        <p class="muted small">${[s,...n].filter(Boolean).join(" \xB7 ").slice(0,600)}</p>
      </div>
      <span class="end muted small">${H(this.hass,e)}</span>
    </div>`},C.styles=x,h([E()],C.prototype,"jobId",2),h([J()],C.prototype,"who",2),h([J()],C.prototype,"outcome",2),C=h([k("wcdcos-audit")],C);function Se(v){return JSON.parse(v,(g,e)=>{if(typeof e=="number"&&Math.abs(e)>Number.MAX_SAFE_INTEGER)throw new Error("A number in it is too large for a browser to keep exact. Write it in quotes.");return e})}var Ds=50,xe,je,Oe,q,hs,us,qe,Q=class extends j{constructor(){super(...arguments);c(this,q);c(this,xe,new f(this,[],()=>X(this.hass)));c(this,je,new f(this,["jobs"],()=>l(this.hass,"messages.interfaces",{})));c(this,Oe,new f(this,["messages"],()=>m(this,q,hs).call(this),()=>this.chosen))}render(){let{value:e,error:i}=r(this,Oe);if(!e)return S(i);let{channels:o,open:s,messages:a}=e,p=r(this,je).value?.interfaces.slice(0,Ds)??[];return t`<div class="columns menu">
      <div class="stack">
        <div class="card list">
          ${o.map(({channel:d,messages:n})=>t`<div class="item">
              <a class="cover grow clip" href=${N("system","channels",d)} aria-current=${d===s}>${d}</a>
              <span class="muted small">${be(this.hass,n)}</span>
            </div>`)}
          <footer><button @click=${()=>m(this,q,qe).call(this,s)}>${P(Te)}Publish</button></footer>
        </div>
        ${p.length?t`<div class="card list"><header><h4>Jobs that accept messages</h4></header>${p.map(d=>m(this,q,us).call(this,d))}</div>`:u}
      </div>
      <div class="card list">
        ${a.length?u:D(Ue,"No messages","Publish one here, with the action wcdcos.publish_message, or from an app.")}
        ${a.map(({sender:d,at:n,message:$})=>t`<div class="padded">
            ${_(`${H(this.hass,n)} \xB7 ${G(d,r(this,xe).value)}`,ee($))}
          </div>`)}
      </div>
    </div>`}};xe=new WeakMap,je=new WeakMap,Oe=new WeakMap,q=new WeakSet,hs=async function(){let{channels:e=[]}=await l(this.hass,"messages.channels",{}),i=this.chosen??e[0]?.channel,{messages:o=[]}=i?await l(this.hass,"messages.channels",{channel:i}):{};return{channels:e,open:i,messages:o}},us=function({job_id:e,channel:i,accepts:o,...s}){return t`<div class="item">
      <div class="grow"><p>${s.function} ${we(e)}</p><p class="muted small">${Object.keys(o).join(", ")}</p></div>
      ${I(Te,`Send a message to ${e}`,()=>m(this,q,qe).call(this,i,o))}
    </div>`},qe=function(e="",i){b(this,{title:"Publish a message",body:t`<label>Channel <input name="channel" required .value=${e} /></label>
        ${i&&_("It accepts",ee(i))}
        <label>Message as JSON <textarea name="text" rows="6" spellcheck="false">{}</textarea></label>`,confirm:"Publish",submit:async({channel:o="",text:s=""})=>l(this.hass,"messages.publish",{channel:o,message:Se(s)})})},Q.styles=x,h([E()],Q.prototype,"chosen",2),Q=h([k("wcdcos-channels")],Q);var re,ae,O,Ee,Me,fs,Ve,gs,F=class extends j{constructor(){super(...arguments);c(this,O);this.scope="";this.collection="";this.search="";c(this,re,new W(this));c(this,ae,new f(this,["documents"],()=>as(this.hass,r(this,O,Me)),()=>r(this,O,Me)))}render(){let e=r(this,ae).value,i=this.search?"Try other words.":"Add one here, or with the action wcdcos.put_document.";return t`<div class="stack">
      <div class="row">
        ${$e(`Search ${this.collection}`,o=>{this.search=o})}
        <button class="primary" @click=${()=>m(this,O,Ve).call(this)}>${P(z)}Add</button>
      </div>
      ${S(r(this,ae).error)}
      ${e&&t`<div class="card list">
          ${e.documents.length?u:D(he,"No documents",i)}
          ${e.documents.map((o,s)=>m(this,O,fs).call(this,o,e.versions[s]??0))}
          ${r(this,re).render(e.cursor,e.total?se(this.hass,e.total,"document"):"")}
        </div>`}
    </div>`}};re=new WeakMap,ae=new WeakMap,O=new WeakSet,Ee=function(){return{scope:this.scope,collection:this.collection}},Me=function(){return r(this,re).at({...r(this,O,Ee),search:this.search,limit:50,with_total:!0})},fs=function(e,i){let{id:o,...s}=e;return t`<div class="item">
      <div class="grow">
        <button class="cover clip" @click=${()=>m(this,O,Ve).call(this,e,i)}>${o}</button>
        <div class="clip muted"><code>${JSON.stringify(s).slice(0,300)}</code></div>
      </div>
      ${I(B,`Delete ${o}`,()=>m(this,O,gs).call(this,o,i))}
    </div>`},Ve=function(e,i=0){let{id:o,...s}=e??{id:void 0};b(this,{title:o??"New document",body:t`${o?u:t`<label>Id <input name="id" required /></label>`}
        <label>Data as JSON <textarea name="text" rows="16" spellcheck="false" .value=${JSON.stringify(s,null,2)}></textarea></label>`,confirm:"Save",submit:async({id:a=o??"",text:p=""})=>{let d=Se(p);if(Object.hasOwn(Object(d),"id")&&Object(d).id!==a)throw new Error(`The field "id" holds the document's own id, "${a}", so its value would be lost. Give the field another name.`);await l(this.hass,"documents.put",{...r(this,O,Ee),id:a,data:d,if_version:i})}})},gs=function(e,i){b(this,{title:`Delete ${e}?`,body:t`<p>This cannot be undone.</p>`,confirm:"Delete",danger:!0,submit:()=>l(this.hass,"documents.delete",{...r(this,O,Ee),id:e,if_version:i})})},F.styles=x,h([E()],F.prototype,"scope",2),h([E()],F.prototype,"collection",2),h([J()],F.prototype,"search",2),F=h([k("wcdcos-document-list")],F);var $s=512*1024;async function vs(v,g){let{hass:e}=v,{size:i,sha256:o}=await l(e,"files.open",g);if(i>$s)throw new Error("This file is too large to edit here. Download it.");let s=Uint8Array.from(atob(await l(e,"files.read",{...g,offset:0,sha256:o})),p=>p.charCodeAt(0)),a=new TextDecoder("utf-8",{ignoreBOM:!0}).decode(s);if(a.includes("\uFFFD")||a.includes("\0"))throw new Error("This file is not UTF-8 text. Download it.");await b(v,{title:g.path,body:t`<label>Content <textarea name="text" rows="18" spellcheck="false" .value=${a}></textarea></label>`,confirm:"Save",async submit({text:p=""}){let d=new TextEncoder().encode(p.replace(/\r?\n/g,a.includes(`\r
`)?`\r
`:`
`));if(d.length>4*$s)throw new Error("This is too much text to save here. Upload it as a file.");if((await l(e,"files.open",g)).sha256!==o)throw new Error("The file has changed since you opened it. Copy your changes and open it again.");let n=btoa(Array.from(d,w=>String.fromCharCode(w)).join("")),$=await l(e,"files.stage",{scope:g.scope,data:n});await l(e,"files.write",{...g,upload:$})}})}var Ce=50,ne,le,R,bs,ws,ys,ks,L=class extends j{constructor(){super(...arguments);c(this,R);this.scope="";this.search="";c(this,ne,new W(this));c(this,le,new f(this,["files"],()=>m(this,R,bs).call(this)))}render(){let e=r(this,le).value?.filter(({path:o})=>o.toLowerCase().includes(this.search.toLowerCase())),i=Number(r(this,ne).at({search:this.search}).cursor??0);return t`<div class="stack">
      <div class="row">
        ${$e("Search file names",o=>{this.search=o})}
        <button class="primary" @click=${()=>ts(o=>m(this,R,ys).call(this,o))}>${P(We)}Upload</button>
      </div>
      ${S(r(this,le).error)}
      ${e&&t`<div class="card list">
          ${e.length?u:D(ue,"No files",this.search?"Try other words.":"Upload one, or let a job write one.")}
          ${e.slice(i,i+Ce).map(o=>m(this,R,ws).call(this,o))}
          ${r(this,ne).render(e[i+Ce]&&String(i+Ce),e.length?se(this.hass,e.length,"file"):"")}
        </div>`}
    </div>`}};ne=new WeakMap,le=new WeakMap,R=new WeakSet,bs=async function(){let e=[],i;do{let o=await l(this.hass,"files.list",{scope:this.scope,cursor:i});e.push(...o.files),i=o.cursor??void 0}while(i);return e},ws=function({path:e,size:i,modified:o}){let{hass:s,scope:a}=this;return t`<div class="item">
      <div class="grow">
        <button class="cover clip" @click=${()=>this.attempt(()=>vs(this,{scope:a,path:e}))}>${e}</button>
        <div class="muted small">${Ye(s,i)} · ${H(s,o*1e3)}</div>
      </div>
      ${I(Ge,`Download ${e}`,()=>this.attempt(()=>ss(s,a,e)))}
      ${I(B,`Delete ${e}`,()=>m(this,R,ks).call(this,e))}
    </div>`},ys=function(e){let i=new Set(e);b(this,{title:`Upload ${se(this.hass,e.length,"file")}`,body:t`<label>Folder <input name="folder" placeholder="None" /></label>`,confirm:"Upload",submit:async({folder:o=""})=>{for(let s of i)await es(this.hass,this.scope,o.trim(),s),i.delete(s)}})},ks=function(e){b(this,{title:`Delete ${e}?`,body:t`<p>This cannot be undone.</p>`,confirm:"Delete",danger:!0,submit:()=>l(this.hass,"files.delete",{scope:this.scope,path:e})})},L.styles=x,h([E()],L.prototype,"scope",2),h([J()],L.prototype,"search",2),L=h([k("wcdcos-file-list")],L);var Ne,Pe,A,ce,Ss,xs,js,Y=class extends j{constructor(){super(...arguments);c(this,A);this.path=[];c(this,Ne,new f(this,["apps"],()=>l(this.hass,"apps.list",{})));c(this,Pe,new f(this,["documents"],()=>m(this,A,Ss).call(this),()=>r(this,A,ce)))}render(){let[e,{value:i,error:o}]=[r(this,A,ce),r(this,Pe)],s=i?.scope===e?i.collections:void 0,[,a,p]=this.path,d=a==="files"?void 0:p??s?.[0]?.name,n=r(this,Ne).value?.apps.map(y=>`app:${y.name}`)??[],$=[...new Set(["app:home",...n,e])].map(y=>[y,y]),w=(y,Is,Ts,_s,Fe)=>t`<div class="item" style="min-height: 44px">
        <span class="muted">${P(y)}</span>
        <a class="cover grow clip" href=${N("system","data",e,...Ts)} aria-current=${_s}>${Is}</a>
        <span class="muted small">${Fe===void 0?"":be(this.hass,Fe)}</span>
      </div>`;return t`<div class="columns menu">
      <div class="stack">
        ${ve("Scope",[...$,["","Another scope\u2026"]],e,y=>m(this,A,xs).call(this,y))}
        <div class="card list">
          ${w(ue,"Files",["files"],!d)}
          ${s?.map(y=>w(he,y.name,["documents",y.name],y.name===d,y.documents))}
          <footer><button @click=${m(this,A,js)}>${P(z)}New collection</button></footer>
        </div>
      </div>
      ${s?Ze(`${e}/${d}`,d?t`<wcdcos-document-list .hass=${this.hass} .scope=${e} .collection=${d}></wcdcos-document-list>`:t`<wcdcos-file-list .hass=${this.hass} .scope=${e}></wcdcos-file-list>`):S(o)}
    </div>`}};Ne=new WeakMap,Pe=new WeakMap,A=new WeakSet,ce=function(){return this.path[0]??"app:home"},Ss=async function(){let e=r(this,A,ce),i=await fe(this.hass,"documents.read",e);return{scope:e,collections:i?(await l(this.hass,"documents.collections",{scope:e})).collections:[]}},xs=async function(e){if(e)return M(N("system","data",e));await b(this,{title:"Open a scope",body:t`<label>Scope <input name="scope" required placeholder="app:garden, pipeline:p12 or process:j12" /></label>`,confirm:"Open",submit:async({scope:i=""})=>M(N("system","data",i.trim()))}),this.requestUpdate()},js=function(){b(this,{title:"New collection",body:t`<label>Name <input name="name" required /><span class="muted small">It exists once it has a document.</span></label>`,confirm:"Open",submit:async({name:e=""})=>M(N("system","data",r(this,A,ce),"documents",e.trim()))})},Y.styles=x,h([E({attribute:!1})],Y.prototype,"path",2),Y=h([k("wcdcos-data")],Y);var Rs={admins:"Home Assistant's administrators. They may do everything.",automations:"Actions that are called with no user.",users:"All other users of Home Assistant.",voice:"Assist, when the speaker is not known."},me,Ae,pe,T,Os,Es,Ns,Ps,As,de=class extends j{constructor(){super(...arguments);c(this,T);c(this,me,new f(this,[],()=>X(this.hass)));c(this,Ae,new f(this,["apps"],()=>l(this.hass,"apps.list",{})));c(this,pe,new f(this,[],()=>l(this.hass,"groups.list",{})))}render(){return t`<div class="stack">
      <div class="row">
        <p class="grow muted">A grant lets a group do one thing. Apps get theirs from app.yaml alone.</p>
        <button class="primary" @click=${m(this,T,Es)}>${P(z)}New group</button>
      </div>
      ${S(r(this,pe).error)}
      <div class="tiles">${r(this,pe).value?.groups.map(e=>m(this,T,Os).call(this,e))}</div>
    </div>`}};me=new WeakMap,Ae=new WeakMap,pe=new WeakMap,T=new WeakSet,Os=function({name:e,built_in:i,members:o,grants:s}){let{hass:a}=this,p=($,w,y)=>t`<div class="row"><p class="grow">${$}</p>${y&&I(Je,`${w}: ${$}`,()=>this.attempt(y))}</div>`,d=s.map(({capability:$,target:w,built_in:y})=>p(os($,w),"Revoke",y?void 0:()=>l(a,"groups.revoke",{group:e,capability:$,target:w}))),n=o.map($=>p(G(`user:${$}`,r(this,me).value),"Remove",()=>l(a,"groups.remove_member",{group:e,user:$})));return t`<section class="card padded stack" aria-label=${e}>
      <div class="row">
        <h3 class="grow">${e}</h3>
        ${i?t`<span class="badge">Built in</span>`:I(B,`Delete ${e}`,()=>m(this,T,Ns).call(this,e))}
      </div>
      ${i?t`<p class="muted">${Rs[e]}</p>`:u}
      ${n.length?_("Members",n):u}
      ${d.length?_("May",d):u}
      <div class="row" style="margin-top: auto">
        ${i?u:t`<button @click=${()=>m(this,T,Ps).call(this,e)}>Add member</button>`}
        ${e==="admins"?u:t`<button @click=${()=>m(this,T,As).call(this,e)}>Add grant</button>`}
      </div>
    </section>`},Es=function(){b(this,{title:"New group",body:t`<label>Name <input name="group" required placeholder="family" /></label>`,confirm:"Create",submit:({group:e=""})=>l(this.hass,"groups.create",{group:e})})},Ns=function(e){b(this,{title:`Delete ${e}?`,body:t`<p>Its members lose its grants.</p>`,confirm:"Delete",danger:!0,submit:()=>l(this.hass,"groups.delete",{group:e})})},Ps=function(e){let i=r(this,me).value?.filter(o=>!o.system_generated)??[];b(this,{title:`Add to ${e}`,body:t`<label>User <select name="user">${i.map(({id:o,name:s})=>t`<option value=${o}>${s}</option>`)}</select></label>`,confirm:"Add",submit:({user:o=""})=>l(this.hass,"groups.add_member",{group:e,user:o})})},As=function(e){let o=(r(this,Ae).value?.apps??[]).flatMap(({name:s,exports:a})=>[`app:${s}`,...Object.keys(a).map(p=>`${s}.${p}`)]);b(this,{title:`Let ${e}`,body:t`<label>Capability <select name="capability">
          ${Object.entries(De).map(([s,a])=>t`<option value=${s}>${a.replace("{}","\u2026")}</option>`)}
        </select></label>
        <label>On <input name="target" list="targets" autocomplete="off" />
          <span class="muted small">A scope such as app:garden, an export, a channel, or * for all.</span>
        </label>
        <datalist id="targets">${["*",...o].map(s=>t`<option value=${s}></option>`)}</datalist>`,confirm:"Grant",submit:async({capability:s="",target:a=""})=>{let p=De[s]?.includes("{}");if(p&&!a.trim())throw new Error("Say what it is granted on.");await l(this.hass,"groups.grant",{group:e,capability:s,target:p?a.trim():"*"})}})},de.styles=x,de=h([k("wcdcos-groups")],de);var Ie,Z=class extends j{constructor(){super(...arguments);this.path=[];c(this,Ie,new f(this,[],()=>fe(this.hass,"audit.read")))}render(){let{hass:e}=this,i={apps:"Apps",data:"Data",channels:"Channels",...e.user.is_admin&&{groups:"Groups"},...(e.user.is_admin||r(this,Ie).value)&&{audit:"Audit"}},[o="",...s]=this.path,a=Object.hasOwn(i,o)?o:"apps",p={apps:t`<wcdcos-apps .hass=${e} .chosen=${s[0]}></wcdcos-apps>`,data:t`<wcdcos-data .hass=${e} .path=${s}></wcdcos-data>`,channels:t`<wcdcos-channels .hass=${e} .chosen=${s[0]}></wcdcos-channels>`,groups:t`<wcdcos-groups .hass=${e}></wcdcos-groups>`,audit:t`<wcdcos-audit .hass=${e} .jobId=${s[0]}></wcdcos-audit>`};return t`<div class="page stack">${Qe("system",i,a)}${p[a]}</div>`}};Ie=new WeakMap,Z.styles=x,h([E({attribute:!1})],Z.prototype,"path",2),Z=h([k("wcdcos-system")],Z);export{Z as System};
